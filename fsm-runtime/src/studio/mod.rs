//! Shows the enemies of the running game in `fsm studio`.
//!
//! Put an [`Offered`] in the place of each machine, and call [`connect`] once.

mod client;
mod offerable;
mod offered;
mod outbox;
mod steps;
mod tape;
mod ticket;

pub use offerable::Offerable;
pub(crate) use offerable::{Form, Text};
pub use offered::{Inner, Offered};
#[doc(hidden)]
pub use steps::Plain;

/// Offers every [`Offered`] to the studio on its usual port of 127.0.0.1, whenever one is there.
///
/// It starts a thread and returns at once. Until then nothing is recorded or sent.
pub fn connect() {
    connect_at(fsm_dsl::attach::USUAL_PORT);
}

/// [`connect`], for `fsm studio --port`. A later call changes the port.
pub fn connect_at(port: u16) {
    client::call(port);
}
