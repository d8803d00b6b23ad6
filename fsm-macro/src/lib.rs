//! The procedural half of `fsm!`: arguments, files, and errors at the right place.
//!
//! Use it through `fsm-runtime`.

#![deny(missing_docs)]

mod arguments;
mod files;
mod inline;
mod message;
mod remap;
mod tokens;

use fsm_dsl::diagnostic::Diagnostic;
use fsm_dsl::rust;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use arguments::Arguments;
use files::Files;
use tokens::Holes;

/// Takes the path of `fsm-runtime`, its features in `[]`, and in `()` what `fsm!` was given.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match syn::parse(input) {
        Ok(arguments) => compile(arguments).into(),
        Err(error) => error.into_compile_error().into(),
    }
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
        rust::stand_ins(&compilation)
    } else {
        let is_on = |name| arguments.features.iter().any(|feature| feature == name);
        let features = rust::Features {
            crowd: is_on("crowd"),
            trace: is_on("trace"),
            serde: is_on("serde"),
            live: is_on("live").then(|| files.whereabouts()),
        };
        rust::pieces(&compilation, &features)
    };
    let holes = Holes {
        runtime: arguments.runtime,
        attributes: arguments.attributes,
        errors,
        compilation: &compilation,
        files: &files,
    };
    let (code, tracking) = (holes.fill(&pieces), files.tracking());
    quote!(#tracking #warnings #code)
}

/// Tokens that make rustc show a diagnostic.
fn report(
    diagnostic: &Diagnostic,
    compilation: &fsm_dsl::Compilation,
    files: &Files,
) -> TokenStream {
    let place = files.locate(diagnostic.primary.span, compilation);
    let text = message::render(diagnostic, &compilation.sources, !place.is_exact);
    let (first, last) = (place.first, place.last);
    if diagnostic.is_error() {
        // rustc underlines from the first token of the call to its last.
        let message = quote_spanned!(last=> { #text });
        return quote_spanned!(first=> ::core::compile_error! #message);
    }
    // Using a deprecated item is the only way for a macro to warn on stable Rust.
    let name = format_ident!("{}", diagnostic.code.name(), span = first);
    quote! {
        const _: () = {
            mod fsm {
                #[allow(non_upper_case_globals)]
                #[deprecated = #text]
                pub(super) const #name: () = ();
            }
            fsm::#name
        };
    }
}
