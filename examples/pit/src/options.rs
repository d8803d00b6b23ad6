//! The command line.

use fsm_examples::Dragon;
use fsm_runtime::live::Blueprint;
use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;
use pit_sim::arena::Wave;

pub const USAGE: &str = "\
Usage: pit [OPTIONS]

  --arena          Start in the arena instead of the dragon's pit
  --live[=FILE]    Follow edits of examples/enemies/dragon.fsm, or of FILE, while playing
  --studio[=PORT]  Offer the enemies to `fsm studio`
  --seed N         Make the enemies' chance repeat
  --log            Print each change of state
  -h, --help       Print this";

#[derive(Default)]
pub struct Options {
    /// The wave to start with; with none, the pit.
    pub wave: Option<Wave>,
    /// What to run the dragon from, if not her compiled machine.
    pub live: Option<Blueprint<Dragon>>,
    /// Whether to call the studio, and at which port if not its usual one.
    pub studio: Option<Option<u16>>,
    pub seed: Option<u64>,
    pub log: bool,
}

impl Options {
    /// `None` if the user asked for help.
    pub fn from_command_line() -> Result<Option<Self>, lexopt::Error> {
        let mut options = Self::default();
        let mut parser = lexopt::Parser::from_env();
        while let Some(argument) = parser.next()? {
            match argument {
                Long("arena") => options.wave = Some(Wave::Sentries),
                Long("live") => {
                    options.live = Some(match parser.optional_value() {
                        Some(path) => Blueprint::watch(path).map_err(|error| {
                            format!("the dragon cannot be run from that file\n{error}")
                        })?,
                        None => Blueprint::shared(),
                    });
                }
                Long("studio") => {
                    let port = parser.optional_value().map(|port| port.parse());
                    options.studio = Some(port.transpose()?);
                }
                Long("seed") => options.seed = Some(parser.value()?.parse()?),
                Long("log") => options.log = true,
                Short('h') | Long("help") => return Ok(None),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(Some(options))
    }
}
