//! How a command ends.

use std::process::ExitCode;

use crate::console;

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

impl Failure {
    /// Tells the user what is still untold.
    pub fn tell(&self) {
        if let Failure::Error(reason) | Failure::Usage(reason) = self {
            console::error(reason);
        }
    }
}

/// Reports a failure, and gives the exit status.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    let Err(failure) = outcome else {
        return ExitCode::SUCCESS;
    };
    failure.tell();
    match failure {
        Failure::Reported | Failure::Error(_) => ExitCode::from(1),
        Failure::Usage(_) => ExitCode::from(2),
    }
}
