//! Most leaves are conditions and actions that never answer Running, but only rustc knows which.
//!
//! Jumps to them would crowd the dispatch and keep the optimizer from merging the leaves around
//! them. So a variable carries each leaf's type to its jump, where it folds to a constant.

use std::collections::BTreeSet;

use bt_compiler::catalog::Rule;
use bt_compiler::model::{Expression, NodeId};
use bt_compiler::plan::Op;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::Generator;
use super::code::Arguments;
use crate::input::Derive;
use crate::{escapes, tokens};

pub type TypedLeaves = BTreeSet<NodeId>;

impl Generator<'_> {
    /// The expressions that these steps may jump to, outside any loop in them.
    pub(super) fn typed_leaves(&self, ops: &[Op]) -> TypedLeaves {
        // A save may rest at a leaf whose body, and so whose type, has changed since.
        if self
            .input
            .blackboard
            .derives
            .when(&[Derive::Deserialize])
            .is_some()
        {
            return TypedLeaves::new();
        }
        let (mut typed, mut open) = (TypedLeaves::new(), vec![ops]);
        while let Some(ops) = open.pop() {
            for op in ops {
                match op {
                    Op::Block(_, inner) => open.push(inner),
                    Op::Resume(arms) => {
                        let single = arms
                            .iter()
                            .map(|(places, _)| &places.range)
                            .filter(|range| range.len() == 1);
                        typed.extend(
                            single
                                .map(|range| range.start)
                                .filter(|&id| self.plain_leaf(id).is_some()),
                        );
                    }
                    _ => {}
                }
            }
        }
        typed
    }

    /// A leaf's expression, unless it needs a closure around it.
    pub(super) fn plain_leaf(&self, id: NodeId) -> Option<Expression> {
        let expression = self
            .code(id, "value")
            .filter(|_| self.tree[id].rule() == Rule::Expression)?;
        escapes::is_plain(self.rust(expression)).then_some(expression)
    }

    pub(super) fn declare_type(id: NodeId) -> TokenStream {
        let variable = variable(id);
        quote!(let #variable = __bt::LeafType;)
    }

    pub(super) fn may_run(&self, id: NodeId) -> TokenStream {
        let (function, variable) = (self.spanning_leaf(id, "may_run"), variable(id));
        quote!(#function(#variable, #variable))
    }

    /// One that nothing jumps to takes the same call, so that the traced copy of a tree, which jumps
    /// to more of them, has the same errors and rustc shows each once.
    pub(super) fn answer_of(&self, id: NodeId, typed: &TypedLeaves) -> TokenStream {
        let Some(expression) = self.plain_leaf(id) else {
            unreachable!("only such leaves are asked")
        };
        let (function, rust) = (self.spanning_leaf(id, "answer"), self.rust(expression));
        let ty = if typed.contains(&id) {
            variable(id).into_token_stream()
        } else {
            quote!(__bt::LeafType)
        };
        self.scoped(
            &[expression],
            Arguments::Cells,
            quote!(#function(#rust, #ty)),
        )
    }

    /// A function's path, placed so that an error about the call underlines the leaf.
    fn spanning_leaf(&self, id: NodeId, function: &str) -> TokenStream {
        let rust = self.plain_leaf(id).map(|expression| self.rust(expression));
        let (first, last): (Span, Span) = tokens::ends(&rust);
        let function = Ident::new(function, escapes::located_at(last));
        quote_spanned!(escapes::located_at(first)=> __bt::#function)
    }
}

fn variable(id: NodeId) -> Ident {
    format_ident!("type_of_leaf_{id}")
}
