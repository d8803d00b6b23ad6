//! The procedural half of `fsm!`: arguments, files, and errors at the right place.
//!
//! Use it through `fsm-runtime`.

#![deny(missing_docs)]

mod arguments;
mod files;
mod holes;
mod inline;
mod message;
mod remap;
mod tokens;

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::rust;
use proc_macro::TokenStream;

use arguments::Arguments;
use files::Files;
use holes::Holes;

/// Takes the path of `fsm-runtime`, its features in `[]`, and in `()` what `fsm!` was given. Among
/// the features may be the path of an engine's macro, in `{}`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    Arguments::read(input).map_or_else(|error| error, compile)
}

fn compile(arguments: Arguments) -> TokenStream {
    let mut files = Files::new(arguments.source);
    let compilation = files.compile();

    let (mut errors, mut warnings) = (TokenStream::new(), TokenStream::new());
    for diagnostic in &compilation.diagnostics {
        let report = report(diagnostic, &compilation, &files);
        if diagnostic.is_error() {
            errors.extend(report);
        } else {
            warnings.extend(report);
        }
    }

    let pieces = if compilation.has_errors() {
        rust::stubs(&compilation)
    } else {
        let is_on = |name| arguments.features.iter().any(|feature| feature == name);
        let features = rust::Features {
            crowd: is_on("crowd"),
            trace: is_on("trace"),
            serde: is_on("serde"),
            live: is_on("live").then(|| files.whereabouts()),
            engine: !arguments.engine.is_empty(),
        };
        rust::pieces(&compilation, &features)
    };
    let holes = Holes {
        runtime: arguments.runtime,
        engine: arguments.engine,
        attributes: arguments.attributes,
        errors,
        compilation: &compilation,
        files: &files,
    };
    TokenStream::from_iter([files.tracking(), warnings, holes.fill(&pieces)])
}

/// Tokens that make rustc show a diagnostic.
fn report(
    diagnostic: &Diagnostic,
    compilation: &fsm_dsl::Compilation,
    files: &Files,
) -> TokenStream {
    let place = files.locate(diagnostic.primary.span, compilation);
    let text = message::render(diagnostic, &compilation.sources, !place.is_exact);
    if diagnostic.is_error() {
        tokens::error(place.first, place.last, &text)
    } else {
        tokens::warning(place.first, diagnostic.code.name(), &text)
    }
}
