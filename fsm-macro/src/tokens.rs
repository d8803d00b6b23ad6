//! Reads and makes tokens. `syn` and `quote` would add a second to every game's build.

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

/// The tokens of text that the macro or the compiler has printed.
pub fn lex(text: &str) -> TokenStream {
    text.parse()
        .unwrap_or_else(|error| unreachable!("the generated text is tokens: {error}"))
}

/// The same tokens, all at one place.
pub fn placed(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), placed(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

pub fn braced(tokens: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(Delimiter::Brace, tokens)).into()
}

/// An error that rustc underlines from `first` to `last`.
pub fn error(first: Span, last: Span, message: &str) -> TokenStream {
    let mut call = placed(lex("::core::compile_error!"), first);
    call.extend(placed(braced(string(message)), last));
    call
}

fn string(text: &str) -> TokenStream {
    TokenTree::from(Literal::string(text)).into()
}

/// A warning at `span`. Using a deprecated item is the only way for a macro to give one.
pub fn warning(span: Span, name: &str, message: &str) -> TokenStream {
    let mut body = lex(&format!(
        "mod fsm {{
            #[allow(non_upper_case_globals)]
            #[deprecated = {message:?}]
            pub(super) const {name}: () = ();
        }}
        fsm::"
    ));
    body.extend(placed(lex(name), span));
    TokenStream::from_iter([lex("const _: () ="), braced(body), lex(";")])
}

/// The tokens without the invisible groups in which `macro_rules!` passes a fragment on.
pub fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(flattened(group.stream()));
            }
            _ => flat.push(token),
        }
    }
    flat
}

/// What a string literal says.
pub fn string_value(token: &TokenTree) -> Option<String> {
    let TokenTree::Literal(literal) = token else {
        return None;
    };
    let literal = litrs::StringLit::parse(literal.to_string()).ok()?;
    Some(literal.value().to_owned())
}
