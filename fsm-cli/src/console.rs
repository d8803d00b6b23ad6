//! Standard output and standard error. Colours reach only a terminal, and nothing here panics.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::render;
use fsm_dsl::source::Sources;

use crate::outcome::{Failure, Outcome};

/// The colour of bad news.
pub const BAD: Style = AnsiColor::BrightRed.on_default().bold();
/// The colour of good news.
pub const GOOD: Style = AnsiColor::Green.on_default();

/// Writes a result to standard output, byte for byte.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    write(io::stdout().lock(), bytes.as_ref())
}

/// Writes a result that may hold colours to standard output.
pub fn print_styled(text: &str) -> Outcome {
    write(anstream::stdout().lock(), text.as_bytes())
}

fn write(mut output: impl Write, bytes: &[u8]) -> Outcome {
    match output.write_all(bytes).and_then(|()| output.flush()) {
        // A reader such as `head` may leave early. The work goes on, so the exit status stays true.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Error(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn say(line: &str) {
    // If this fails there is nowhere left to say so.
    _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Shows an error that has no place in a file.
pub fn error(reason: &str) {
    say(&format!("{BAD}error{BAD:#}: {reason}"));
}

/// Tells the user what is still untold of a failure.
pub fn tell(failure: &Failure) {
    if let Failure::Error(reason) | Failure::Usage(reason) = failure {
        error(reason);
    }
}

/// Shows a warning that has no place in a file.
pub fn warning(reason: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    say(&format!("{style}warning{style:#}: {reason}"));
}

/// Shows a diagnostic, and an empty line after it.
pub fn report(diagnostic: &Diagnostic, sources: &Sources) {
    say(&render::render(
        diagnostic,
        sources,
        render::Style::Coloured,
    ));
}

/// Shows errors that end a command.
pub fn fail(errors: &[Diagnostic], sources: &Sources) -> Failure {
    errors.iter().for_each(|error| report(error, sources));
    Failure::Reported
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
