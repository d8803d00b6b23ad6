//! `fsm test`.

use std::path::PathBuf;

use fsm_dsl::interpret::Player;

use crate::console::{self, BAD, GOOD};
use crate::outcome::{Failure, Outcome};
use crate::project::Project;

/// Run `test` blocks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fsm test enemies/
  fsm test enemies/ --machine Troll")]
pub struct Args {
    /// Files, and folders to search for .fsm files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests for this machine
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

/// Runs the command.
pub fn run(args: &Args) -> Outcome {
    let project = Project::load(&args.paths)?.without_errors()?;
    let (mut passed, mut failed) = (0, 0);
    for compilation in &project.compilations {
        for test in compilation.root_tests() {
            let machine = &compilation.unit.machines[test.machine].decl.name;
            if args.machine.as_ref().is_some_and(|only| only != machine) {
                continue;
            }
            let program = compilation.program_for_tests(test.machine);
            let program = program.expect("with no errors, a test's machine can run");
            let verdict = Player::of_script(program, &test.script).and_then(|mut player| {
                let mut commands = test.script.commands.iter();
                commands.try_for_each(|command| player.run(command, &mut |_| {}))
            });

            let (colour, word, tally) = match verdict {
                Ok(()) => (GOOD, "ok", &mut passed),
                Err(_) => (BAD, "FAILED", &mut failed),
            };
            *tally += 1;
            let name = test.name.replace(char::is_control, " ");
            console::print_styled(&format!("{colour}{word:6}{colour:#} {machine}: {name}\n"))?;
            if let Err(error) = verdict {
                console::report(&error, &compilation.sources);
            }
        }
    }
    if let (Some(machine), 0) = (&args.machine, passed + failed) {
        return Err(Failure::Usage(format!("there is no test for `{machine}`")));
    }
    console::print(format!("{passed} passed, {failed} failed\n"))?;
    if failed > 0 {
        return Err(Failure::Reported);
    }
    Ok(())
}
