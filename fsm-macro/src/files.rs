//! Where the text comes from, and which tokens of the call answer for each place in it.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use fsm_dsl::Compilation;
use fsm_dsl::rust::Whereabouts;
use fsm_dsl::source::{self, Loader, read_text, tidy_path};
use proc_macro::{Span, TokenStream};

use crate::arguments::Source;
use crate::inline::Inline;
use crate::remap::is_remapped;
use crate::tokens::lex;

/// Reads files for one call. Paths are from rustc's working directory, like those in its messages.
pub struct Files {
    /// The paths named, each with its string's token, or one for the inline text.
    roots: Vec<(PathBuf, Span)>,
    inline: Option<Inline>,
    /// Those that exist, whether or not they held text.
    opened: Vec<PathBuf>,
}

/// The tokens that rustc is to underline.
pub struct Place {
    pub first: Span,
    pub last: Span,
    /// Whether they are the text itself, and not a path that leads to it.
    pub is_exact: bool,
}

impl Files {
    pub fn new(source: Source) -> Self {
        let manifest = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let here = env::current_dir().unwrap_or_default();
        let manifest = manifest.strip_prefix(here).unwrap_or(&manifest).to_owned();
        let (roots, inline) = match source {
            Source::Paths(paths) => {
                let paths = paths
                    .iter()
                    .map(|(path, span)| (manifest.join(path), *span));
                (paths.collect(), None)
            }
            Source::Inline(tokens) => {
                let first = tokens.clone().into_iter().next();
                let span = first.map_or_else(Span::call_site, |token| token.span());
                // Its imports are then from the crate's folder, which even an editor's macro server knows.
                (
                    vec![(manifest.join("fsm!"), span)],
                    Some(Inline::new(tokens)),
                )
            }
        };
        Self {
            roots,
            inline,
            opened: Vec::new(),
        }
    }

    pub fn compile(&mut self) -> Compilation {
        let roots: Vec<_> = self.roots.iter().map(|(path, _)| path.clone()).collect();
        let mut compilation = fsm_dsl::compile(&roots, self);
        if self.inline.is_some() {
            let rust_file = self.roots[0].1.file();
            let root = compilation.roots[0];
            compilation.sources.rename(root, rust_file);
        }
        compilation
    }

    /// Items that make Cargo rebuild the crate when a file changes.
    pub fn tracking(&self) -> TokenStream {
        let paths = self.opened.iter().filter_map(|path| path.to_str());
        let item =
            |path| format!("const _: &[::core::primitive::u8] = ::core::include_bytes!({path:?});");
        lex(&paths.map(item).collect::<String>())
    }

    pub fn whereabouts(&self) -> Whereabouts {
        Whereabouts {
            folder: env::current_dir().ok().filter(|here| !is_remapped(here)),
            inline: self.inline.as_ref().map(|_| self.roots[0].0.clone()),
        }
    }

    pub fn locate(&self, span: source::Span, compilation: &Compilation) -> Place {
        let inline = self
            .inline
            .as_ref()
            .filter(|_| compilation.is_in_root(span));
        if let Some((first, last)) = inline.and_then(|inline| inline.spans(span.range())) {
            return Place {
                first,
                last,
                is_exact: true,
            };
        }
        let path = tidy_path(&compilation.sources[span.file].path);
        let named = self.roots.iter().find(|(root, _)| tidy_path(root) == path);
        let token = named.unwrap_or(&self.roots[0]).1;
        Place {
            first: token,
            last: token,
            is_exact: false,
        }
    }

    fn inline_at(&self, path: &Path) -> Option<&Inline> {
        let is_root = tidy_path(path) == tidy_path(&self.roots[0].0);
        self.inline.as_ref().filter(|_| is_root)
    }
}

impl Loader for Files {
    fn read(&mut self, path: &Path) -> Result<String, String> {
        if let Some(inline) = self.inline_at(path) {
            return Ok(inline.text.clone());
        }
        let file = File::open(path);
        if file.is_ok() && path.is_file() {
            self.opened.extend(std::path::absolute(path));
        }
        read_text(file)
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| tidy_path(path))
    }
}
