//! Paths and `file:` URIs.

use std::path::{Path, PathBuf};

use fsm_dsl::source::tidy_path;
use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// A buffer that is no file, such as `untitled:1`, gets its URI for a path.
pub fn to_path(uri: &Uri) -> PathBuf {
    path_text(&uri.0, cfg!(windows)).into()
}

/// What a buffer that is no file imports has a path from the working directory.
pub fn from_path(path: &Path) -> Uri {
    let path = match std::env::current_dir() {
        Ok(here) if path.is_relative() => &tidy_path(&here.join(path)),
        _ => path,
    };
    uri_text(&path.to_string_lossy(), cfg!(windows)).into()
}

fn path_text(uri: &str, is_windows: bool) -> String {
    let Some(rest) = uri.strip_prefix("file:") else {
        return uri.to_owned();
    };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let local = (rest.strip_prefix("//localhost").or(rest.strip_prefix("//")))
        .filter(|path| path.starts_with('/'));
    match (local.unwrap_or(&rest), is_windows) {
        (path, false) => path.to_owned(),
        (share, true) if share.starts_with("//") => share.replace('/', "\\"),
        (path, true) => path.trim_start_matches('/').replace('/', "\\"),
    }
}

fn uri_text(path: &str, is_windows: bool) -> String {
    let rest = match (path.strip_prefix(r"\\"), is_windows) {
        (_, false) => path.to_owned(),
        (Some(share), true) => share.replace('\\', "/"),
        (None, true) => format!("/{}", path.replace('\\', "/")),
    };
    format!("file://{}", utf8_percent_encode(&rest, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::{path_text, uri_text};

    #[test]
    fn paths_and_uris_correspond() {
        for (uri, path, is_windows) in [
            ("file:///a%20b/%C3%A9%23.fsm", "/a b/é#.fsm", false),
            ("file:///C:/a%20b/c.fsm", r"C:\a b\c.fsm", true),
            ("file://server/share/c.fsm", r"\\server\share\c.fsm", true),
        ] {
            assert_eq!(path_text(uri, is_windows), path);
            assert_eq!(uri_text(path, is_windows), uri);
        }
        assert_eq!(path_text("file:///c%3A/a.fsm", true), r"c:\a.fsm");
        assert_eq!(path_text("file:/a.fsm", false), "/a.fsm");
        assert_eq!(path_text("file://localhost/a.fsm", false), "/a.fsm");
    }
}
