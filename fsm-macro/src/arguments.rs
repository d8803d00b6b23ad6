//! What `fsm!` is given.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

use crate::tokens::{error, flattened, string_value};

pub struct Arguments {
    /// The path of `fsm-runtime`.
    pub runtime: TokenTree,
    /// The features of `fsm-runtime` that are on.
    pub features: Vec<String>,
    /// The path of the macro of an engine's crate; empty if there is none.
    pub engine: TokenStream,
    /// What goes on the machine types.
    pub attributes: TokenStream,
    pub source: Source,
}

pub enum Source {
    Paths(Vec<(String, Span)>),
    Inline(TokenStream),
}

impl Arguments {
    /// The error is tokens that make rustc show it.
    pub fn read(input: TokenStream) -> Result<Self, TokenStream> {
        let usage = || {
            let help = "`fsm!` takes paths, as in `fsm!(\"enemies/grunt.fsm\")`, or machines";
            error(Span::call_site(), Span::call_site(), help)
        };
        let input = Vec::from_iter(input);
        let [runtime, TokenTree::Group(features), TokenTree::Group(given)] = &input[..] else {
            return Err(usage());
        };
        let given = flattened(given.stream());

        let (mut leading, mut rest) = (Vec::new(), &given[..]);
        while let [
            TokenTree::Punct(hash),
            TokenTree::Group(brackets),
            after @ ..,
        ] = rest
            && *hash == '#'
            && brackets.delimiter() == Delimiter::Bracket
        {
            leading.push((&rest[..2], is_of_the_language(brackets.stream())));
            rest = after;
        }
        let is_inline = string_value(rest.first().ok_or_else(usage)?).is_none();

        let (mut attributes, mut text) = (TokenStream::new(), TokenStream::new());
        for (attribute, is_own) in leading {
            let home = if is_inline && is_own {
                &mut text
            } else {
                &mut attributes
            };
            home.extend(attribute.iter().cloned());
        }
        let source = if is_inline {
            text.extend(rest.iter().cloned());
            Source::Inline(text)
        } else {
            Source::Paths(paths(rest)?)
        };
        let (mut names, mut engine) = (Vec::new(), TokenStream::new());
        for feature in features.stream() {
            match feature {
                TokenTree::Group(path) => engine = path.stream(),
                name => names.push(name.to_string()),
            }
        }
        Ok(Self {
            runtime: runtime.clone(),
            features: names,
            engine,
            attributes,
            source,
        })
    }
}

/// Strings with commas between them, and perhaps after them.
fn paths(tokens: &[TokenTree]) -> Result<Vec<(String, Span)>, TokenStream> {
    let refuse = |token: &TokenTree, message| error(token.span(), token.span(), message);
    let mut paths = Vec::new();
    for pair in tokens.chunks(2) {
        let path =
            string_value(&pair[0]).ok_or_else(|| refuse(&pair[0], "expected string literal"))?;
        paths.push((path, pair[0].span()));
        if let [_, comma] = pair
            && comma.to_string() != ","
        {
            return Err(refuse(comma, "expected `,`"));
        }
    }
    Ok(paths)
}

/// Whether what stands in an attribute's brackets is the language's: `///`, `#[allow]` or `#[was]`.
fn is_of_the_language(attribute: TokenStream) -> bool {
    match &Vec::from_iter(attribute)[..] {
        [TokenTree::Ident(name), TokenTree::Punct(_), ..] => name.to_string() == "doc",
        [TokenTree::Ident(name), ..] => matches!(&*name.to_string(), "allow" | "was"),
        _ => false,
    }
}
