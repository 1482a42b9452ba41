//! What all parts of the input are parsed with.

use std::collections::HashSet;

use bt_compiler::diagnostic::Diagnostic;
use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::Token;
use syn::parse::ParseStream;

use super::fragments::Fragments;
use super::plain_control::Suspect;

#[derive(Clone, Copy, PartialEq)]
pub enum Macro {
    BehaviorTree,
    IncludeTree,
    KindSet,
}

/// Collects fragments and mistakes while it parses. It reads on past most mistakes; a
/// [`syn::Error`] ends the item that it is in.
#[derive(Default)]
pub struct Parser {
    pub local_names: HashSet<String>,
    pub kinds_like_calls: Vec<Ident>,
    pub suspects: Vec<Suspect>,
    pub fragments: Fragments,
    pub diagnostics: Vec<Diagnostic>,
}

impl Parser {
    /// Reads the comma after an element of a list, and reads on if it is wrong or missing.
    pub fn comma(&mut self, stream: ParseStream<'_>, what: &str) -> syn::Result<()> {
        if let Some(semicolon) = stream.parse::<Option<Token![;]>>()? {
            let help = match what {
                "nodes" => "use a comma; to run several statements as one leaf, put them in braces",
                _ => "use a comma",
            };
            self.error(
                &semicolon,
                &format!("{what} are not separated by `;`"),
                help,
            );
        } else if !stream.is_empty() && stream.parse::<Option<Token![,]>>()?.is_none() {
            let next: TokenTree = stream.fork().parse()?;
            let help = format!("{what} are separated by commas");
            self.error(&next, "expected `,` before this", &help);
        }
        Ok(())
    }

    pub fn error(&mut self, at: &impl ToTokens, message: &str, help: &str) {
        let origin = self.fragments.origin(at);
        self.diagnostics
            .push(Diagnostic::error(origin, message).help(help));
    }

    pub fn syntax_error(&mut self, error: &syn::Error) {
        let origin = self.fragments.origin(&Ident::new("here", error.span()));
        self.diagnostics
            .push(Diagnostic::error(origin, error.to_string()));
    }
}
