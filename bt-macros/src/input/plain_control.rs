//! Finds nodes in control flow that lacks its `@` but parses as Rust.

use bt_compiler::catalog::{Arity, Kind};
use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Block, Expr, Stmt};

use super::parser::Parser;
use crate::tokens;

/// A name in plain control flow that is a node unless the game has a function of that name.
pub struct Suspect {
    pub keyword: &'static str,
    pub name: Ident,
}

impl Parser {
    /// Whether a branch is written as `sequence { .. }`, which Rust takes for a struct's value.
    pub(super) fn has_node_with_children(&self, control: &Expr) -> bool {
        branches(control).into_iter().any(|branch| {
            let Expr::Struct(value) = branch else {
                return false;
            };
            let name = value.path.get_ident().map(|name| name.unraw().to_string());
            name.is_some_and(|name| self.is_node(&name) || Kind::by_name(&name).is_some())
        })
    }

    /// Notes the first branch of a leaf that is written as a node without children would be.
    pub(super) fn note_suspect(&mut self, leaf: &Expr) {
        let keyword = match leaf {
            Expr::If(_) => "if",
            Expr::Match(_) => "match",
            Expr::While(_) => "while",
            Expr::ForLoop(_) => "for",
            _ => return,
        };
        let branches = branches(leaf);
        let names: Vec<_> = branches.into_iter().filter_map(called).collect();
        let suspect = names.iter().find(|&&(name, is_call)| {
            let (text, mut uses) = (name.unraw().to_string(), 0);
            let is_leaf = Kind::by_name(&text).is_some_and(|kind| kind.arity() == Arity::Leaf);
            // Any other use of the name may bind it to a variable.
            tokens::any(quote::quote!(#leaf), &mut |token| {
                uses += usize::from(token.to_string() == text);
                false
            });
            (self.is_node(&text) || is_leaf && is_call)
                && uses == names.iter().filter(|other| other.0 == name).count()
        });
        self.suspects.extend(suspect.map(|&(name, _)| Suspect {
            keyword,
            name: name.clone(),
        }));
    }
}

/// The branches and bodies that are one expression and nothing more, at any depth.
fn branches(control: &Expr) -> Vec<&Expr> {
    fn of_block(block: &Block) -> Vec<&Expr> {
        match &block.stmts[..] {
            [Stmt::Expr(only, None)] => branches(only),
            _ => Vec::new(),
        }
    }
    match control {
        Expr::If(choice) => {
            let otherwise = choice.else_branch.iter();
            let otherwise = otherwise.flat_map(|(_, branch)| branches(branch));
            [of_block(&choice.then_branch), otherwise.collect()].concat()
        }
        Expr::Match(choice) => (choice.arms.iter().flat_map(|arm| branches(&arm.body))).collect(),
        Expr::While(looped) => of_block(&looped.body),
        Expr::ForLoop(looped) => of_block(&looped.body),
        Expr::Block(block) => of_block(&block.block),
        other => vec![other],
    }
}

/// The `name` of `name` or `name(..)`, and whether it has parentheses.
fn called(branch: &Expr) -> Option<(&Ident, bool)> {
    match branch {
        Expr::Path(path) => Some((path.path.get_ident()?, false)),
        Expr::Call(call) => called(&call.func).map(|(name, _)| (name, true)),
        _ => None,
    }
}
