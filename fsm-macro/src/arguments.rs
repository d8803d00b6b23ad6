//! What `fsm!` is given.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

pub struct Arguments {
    /// The path of `fsm-runtime`.
    pub runtime: TokenTree,
    /// The features of `fsm-runtime` that are on.
    pub features: Vec<String>,
    /// What goes on the machine types.
    pub attributes: TokenStream,
    pub source: Source,
}

pub enum Source {
    Paths(Vec<LitStr>),
    Inline(TokenStream),
}

impl Parse for Arguments {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let runtime = input.parse()?;
        let (listed, given);
        syn::bracketed!(listed in input);
        syn::parenthesized!(given in input);
        let features = listed.parse::<TokenStream>()?.into_iter();
        let features = features.map(|name| name.to_string()).collect();

        let input = &given;
        let mut leading = Vec::new();
        while input.peek(Token![#]) && input.peek2(syn::token::Bracket) {
            leading.push([input.parse::<TokenTree>()?, input.parse()?]);
        }
        if input.is_empty() {
            let help = "`fsm!` takes paths, as in `fsm!(\"enemies/grunt.fsm\")`, or machines";
            return Err(syn::Error::new(proc_macro2::Span::call_site(), help));
        }

        let mut attributes = TokenStream::new();
        let source = if input.peek(LitStr) {
            attributes.extend(leading.into_iter().flatten());
            Source::Paths(
                Punctuated::<LitStr, Token![,]>::parse_terminated(input)?
                    .into_iter()
                    .collect(),
            )
        } else {
            let (own, rust): (Vec<_>, _) = leading
                .into_iter()
                .partition(|[_, it]| is_of_the_language(it));
            attributes.extend(rust.into_iter().flatten());
            let mut text: TokenStream = own.into_iter().flatten().collect();
            input.parse::<TokenStream>()?.to_tokens(&mut text);
            Source::Inline(text)
        };
        Ok(Self {
            runtime,
            features,
            attributes,
            source,
        })
    }
}

/// Whether the brackets of an attribute hold one of the language's: `///`, `#[allow]` or `#[was]`.
fn is_of_the_language(brackets: &TokenTree) -> bool {
    let TokenTree::Group(brackets) = brackets else {
        return false;
    };
    let mut tokens = brackets.stream().into_iter();
    match (tokens.next(), tokens.next()) {
        (Some(TokenTree::Ident(name)), Some(TokenTree::Punct(_))) => name == "doc",
        (Some(TokenTree::Ident(name)), _) => name == "allow" || name == "was",
        _ => false,
    }
}
