//! The user's Rust, with the parameters that it mentions in scope, and settings as Rust.
//!
//! Parameters are bound around each piece of code, not around a subtree's body. So a jump can land
//! anywhere in the body, and a subtree never sees its caller's names.

use bt_compiler::catalog::{Rule, SettingType};
use bt_compiler::model::{Expression, NodeId, Value};
use bt_compiler::syntax;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, Type};

use super::Generator;
use crate::{escapes, tokens};

/// An argument that is kept in a cell: the call that evaluated it, and its position.
pub type Stored = (NodeId, usize);

/// Where stored arguments are read from.
#[derive(Clone, Copy)]
pub enum Arguments {
    Cells,
    /// The variables that [`captured_name`] names. By the time a node is aborted, the branch that
    /// preempts it may be using its cells.
    Captured,
}

pub fn captured_name((call, index): Stored) -> Ident {
    format_ident!("argument_{call}_{index}")
}

impl<'a> Generator<'a> {
    /// The code given for a setting, if it is code.
    pub(super) fn code(&self, id: NodeId, setting: &str) -> Option<Expression> {
        match self.tree[id].setting(setting) {
            Value::Code(expression) => Some(*expression),
            _ => None,
        }
    }

    pub(super) fn rust(&self, expression: Expression) -> &'a Expr {
        &self.input.fragments[expression.code]
    }

    /// `body`, which holds these expressions of one node, in the scope that they were written in.
    pub(super) fn scoped(
        &self,
        expressions: &[Expression],
        from: Arguments,
        body: TokenStream,
    ) -> TokenStream {
        let Some(call) = expressions.first().and_then(|expression| expression.scope) else {
            return body;
        };
        let bindings: Vec<_> = self
            .mentioned(expressions)
            .map(|index| self.bind(call, index, from))
            .collect();
        let lint_levels = self.tree[call]
            .local
            .map_or(&[][..], |local| &self.input.signatures[local].lint_levels);
        match (bindings.is_empty(), lint_levels.is_empty()) {
            (true, true) => body,
            (false, true) => quote!({ #(#bindings)* #body }),
            (_, false) => quote!({ #(#bindings)* #(#lint_levels)* let value = #body; value }),
        }
    }

    fn parameters(&self, call: NodeId) -> &'a [(Ident, Type)] {
        self.tree[call]
            .local
            .map_or(&[], |local| &self.input.signatures[local].parameters)
    }

    /// The positions of the parameters that any of the expressions mentions.
    fn mentioned(&self, expressions: &[Expression]) -> impl Iterator<Item = usize> {
        let scope = expressions.first().and_then(|expression| expression.scope);
        let parameters = scope.map_or(&[][..], |call| self.parameters(call));
        (0..parameters.len()).filter(move |&index| {
            let name = parameters[index].0.unraw().to_string();
            expressions
                .iter()
                .any(|&expression| tokens::mention(self.rust(expression), &name))
        })
    }

    pub(super) fn mentions_parameters(&self, expression: Expression) -> bool {
        self.mentioned(&[expression]).next().is_some()
    }

    fn bind(&self, call: NodeId, index: usize, from: Arguments) -> TokenStream {
        let (name, ty) = &self.parameters(call)[index];
        let value = match (
            &self.tree[call].settings[index],
            self.stored(call, index),
            from,
        ) {
            (Value::Literal(literal), ..) => self.literal(literal, self.setting_span(call, index)),
            (_, Some(argument), Arguments::Cells) => {
                self.read_argument(&self.own_state(), argument, &quote!(__bt::Failure))
            }
            (_, Some(argument), Arguments::Captured) => captured_name(argument).into_token_stream(),
            // The call has an error, so this is never built.
            (_, None, _) => quote!(::core::unreachable!()),
        };
        quote!(#[allow(unused_variables)] let #name: #ty = #value;)
    }

    fn stored(&self, call: NodeId, index: usize) -> Option<Stored> {
        let argument = match self.tree[call].settings[index] {
            Value::Code(_) => (call, index),
            Value::Passed { call, index } => (call, index),
            _ => return None,
        };
        (self.tree[argument.0].rule() == Rule::Local).then_some(argument)
    }

    /// Reads an argument. Its cell is empty only if a leaf has replaced the tree under itself.
    pub(super) fn read_argument(
        &self,
        state: &TokenStream,
        (call, index): Stored,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let stored = self.tree[call]
            .settings
            .iter()
            .enumerate()
            .filter(|(_, value)| matches!(value, Value::Code(_)));
        let fields = stored.map(|(position, _)| {
            if position == index {
                quote!(argument)
            } else {
                quote!(_)
            }
        });
        let (place, pattern) = (self.cell_in(state, call), self.cell_variant(call, fields));
        quote!(match #place { #pattern => argument, _ => return #otherwise })
    }

    pub(super) fn argument_type(&self, (call, index): Stored) -> &'a Type {
        &self.parameters(call)[index].1
    }

    /// The code that runs when a node is aborted.
    pub(super) fn abort_code(&self, id: NodeId) -> Vec<Expression> {
        ["field", "with", "on_abort"]
            .into_iter()
            .filter_map(|setting| self.code(id, setting))
            .collect()
    }

    /// The arguments that a node keeps a copy of in its lane, for its abort.
    pub(super) fn captured(&self, id: NodeId) -> Vec<Stored> {
        let code = self.abort_code(id);
        let Some(call) = code.first().and_then(|expression| expression.scope) else {
            return Vec::new();
        };
        let mut captured: Vec<_> = self
            .mentioned(&code)
            .filter_map(|index| self.stored(call, index))
            .collect();
        captured.sort_unstable();
        captured.dedup();
        captured
    }

    fn literal(&self, literal: &syntax::Literal, span: Span) -> TokenStream {
        let mut token = match *literal {
            syntax::Literal::Integer(integer) => Literal::i128_unsuffixed(integer),
            syntax::Literal::Float(float) => Literal::f64_unsuffixed(float),
            syntax::Literal::Text(ref text) => Literal::string(text),
            syntax::Literal::Flag(flag) => {
                return Ident::new(&flag.to_string(), span).into_token_stream();
            }
            syntax::Literal::Position(position) => return position_literal(position),
            syntax::Literal::Other(code) => return self.input.fragments[code].to_token_stream(),
        };
        token.set_span(span);
        token.into_token_stream()
    }

    /// A number, count, flag, position or text.
    pub(super) fn value(&self, value: &Value, ty: SettingType) -> TokenStream {
        match *value {
            Value::Number(number) => Literal::f32_unsuffixed(number).into_token_stream(),
            Value::Count(count) => Literal::u32_unsuffixed(count).into_token_stream(),
            Value::Flag(flag) => flag.into_token_stream(),
            Value::Position(position) => position_literal(position),
            Value::Text(ref text) => text.into_token_stream(),
            Value::Code(expression) => {
                let rust = self.rust(expression);
                let span = escapes::located_at(tokens::ends(rust).0);
                let ty = match ty {
                    SettingType::Count => quote_spanned!(span=> u32),
                    SettingType::Flag => quote_spanned!(span=> bool),
                    SettingType::Position => quote_spanned!(span=> [f32; 3]),
                    SettingType::Text => quote_spanned!(span=> &str),
                    _ => quote_spanned!(span=> f32),
                };
                self.scoped(&[expression], Arguments::Cells, ascribed(rust, &ty, span))
            }
            _ => quote!(::core::unreachable!()),
        }
    }

    pub(super) fn setting(&self, id: NodeId, name: &str) -> TokenStream {
        let node = &self.tree[id];
        let setting = node
            .kind
            .settings
            .iter()
            .find(|setting| setting.name == name);
        self.value(
            node.setting(name),
            setting.map_or(SettingType::Number, |setting| setting.ty),
        )
    }

    /// An expression of type `ty`, and whether a `?` in it has made that an `Option`.
    pub(super) fn maybe_fallible(
        &self,
        expression: Expression,
        ty: &TokenStream,
    ) -> (TokenStream, bool) {
        let rust = self.rust(expression);
        let fallible = escapes::fallible(rust);
        let span = escapes::located_at(tokens::ends(rust).0);
        let body = match &fallible {
            Some(option) => ascribed(option, &quote!(__bt::Option<#ty>), span),
            None => ascribed(rust, ty, span),
        };
        (
            self.scoped(&[expression], Arguments::Cells, body),
            fallible.is_some(),
        )
    }

    /// An `Option` of `ty` that is `None` if a `?` failed.
    pub(super) fn optional(&self, expression: Expression, ty: &TokenStream) -> TokenStream {
        match self.maybe_fallible(expression, ty) {
            (option, true) => option,
            (value, false) => quote!(__bt::Some(#value)),
        }
    }

    /// Evaluates a closure's body with its parameter bound to `ticket`, or any other expression
    /// as it is. The result is `false` if a `?` failed.
    pub(super) fn for_effect(&self, expression: Expression, from: Arguments) -> TokenStream {
        let (parameter, body) = match crate::input::peeled(self.rust(expression)) {
            Expr::Closure(closure) if closure.inputs.len() == 1 => {
                (closure.inputs.first(), &*closure.body)
            }
            other => (None, other),
        };
        let binding = parameter.map(|parameter| quote!(let #parameter = ticket;));
        let span = escapes::located_at(tokens::ends(body).0);
        let body = match escapes::fallible(body) {
            Some(option) => quote!({ #binding #option.is_some() }),
            None => quote_spanned!(span=> { #binding let _ = #body; true }),
        };
        self.scoped(&[expression], from, body)
    }
}

/// The value with its type checked, and its temporaries dropped.
fn ascribed(value: &impl ToTokens, ty: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> { let value: #ty = #value; value })
}

fn position_literal(position: [f32; 3]) -> TokenStream {
    let numbers = position.map(Literal::f32_unsuffixed);
    quote!([#(#numbers),*])
}
