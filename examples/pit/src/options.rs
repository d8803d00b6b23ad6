//! The command line.

use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;
use pit_sim::arena::Wave;

pub const USAGE: &str = "\
Usage: pit [OPTIONS]

  --arena     Start in the arena instead of the dragon's pit
  --seed N    Make the enemies' chance repeat
  --log       Print each change of state
  -h, --help  Print this";

#[derive(Default)]
pub struct Options {
    /// The wave to start with; with none, the pit.
    pub wave: Option<Wave>,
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
                Long("seed") => options.seed = Some(parser.value()?.parse()?),
                Long("log") => options.log = true,
                Short('h') | Long("help") => return Ok(None),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(Some(options))
    }
}
