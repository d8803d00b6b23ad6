//! Turns DOT into a picture with Graphviz's `dot`.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::thread;

const NOT_INSTALLED: &str = "\
pictures need Graphviz, and its `dot` is not on the PATH
  Install it with `apt install graphviz`, `brew install graphviz` or `winget install graphviz`.
  DOT and Mermaid need nothing installed.";

/// The picture in a format that `dot -T` knows, or the reason why there is none.
pub fn draw(dot: &str, format: &str) -> Result<Vec<u8>, String> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => NOT_INSTALLED.to_owned(),
        _ => format!("cannot run Graphviz's `dot`: {error}"),
    };
    let mut child = Command::new("dot")
        .arg(format!("-T{format}"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let input = child.stdin.take();
    let output = thread::scope(|scope| {
        // Written from another thread, since `dot` may fill its pipes before it has read all.
        // If it stops reading, its exit status says why.
        scope.spawn(|| input.map(|mut input| input.write_all(dot.as_bytes())));
        child.wait_with_output()
    })
    .map_err(failed)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let reason = format!("Graphviz's `dot` failed ({})\n{complaint}", output.status);
        return Err(reason.trim_end().to_owned());
    }
    Ok(output.stdout)
}
