//! The measurements of the compiler and its tools.

mod build_time;
mod checks;
mod commands;
mod keystroke;
#[expect(dead_code, reason = "the build script uses the other notations")]
#[path = "../synthetic.rs"]
mod synthetic;

/// Takes the measurement that `word` names, if it names one.
pub fn print(word: &str) -> Option<Result<(), String>> {
    Some(match word {
        "build" => build_time::print().map_err(|error| error.to_string()),
        "checks" => checks::print().map_err(|error| error.to_string()),
        "cli" => commands::print().map_err(|error| error.to_string()),
        "lsp" => keystroke::print().map_err(|error| error.to_string()),
        _ => return None,
    })
}
