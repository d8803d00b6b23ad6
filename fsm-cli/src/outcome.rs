//! How a command ends.

use std::process::ExitCode;

/// What a command gives.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed.
#[derive(Debug)]
pub enum Failure {
    /// The input has errors or a test failed, and the user has been told.
    Reported,
    /// The work cannot be done, for this reason.
    Error(String),
    /// The arguments make no sense together, for this reason.
    Usage(String),
}

/// The exit status.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported | Failure::Error(_)) => ExitCode::from(1),
        Err(Failure::Usage(_)) => ExitCode::from(2),
    }
}
