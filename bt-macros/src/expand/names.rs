//! What the generated types and their variants are called.

use bt_compiler::label;
use bt_compiler::model::NodeId;
use bt_compiler::names::upper_camel_case;
use bt_compiler::plan::{Layout, Member, Plan, Storage, Type};
use bt_compiler::syntax::Rust;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use crate::input::Fragments;

pub struct Names<'a> {
    pub layout: &'a Layout,
    fragments: &'a Fragments,
    /// Each node's name in snake case, and its variant.
    nodes: Vec<(String, Ident)>,
}

impl<'a> Names<'a> {
    pub fn new(plan: &'a Plan<'a>, fragments: &'a Fragments) -> Self {
        let nodes = plan.tree.nodes().iter().enumerate().map(|(id, node)| {
            let name = label::name(node);
            let camel = upper_camel_case(&name).unwrap_or_default();
            let gap = if camel.ends_with(char::is_numeric) {
                "_"
            } else {
                ""
            };
            (
                name,
                format_ident!("{}{gap}{id}", camel.trim_end_matches('_')),
            )
        });
        Self {
            layout: &plan.layout,
            fragments,
            nodes: nodes.collect(),
        }
    }

    pub fn node(&self, id: NodeId) -> &str {
        &self.nodes[id].0
    }

    pub fn variant(&self, id: NodeId) -> &Ident {
        &self.nodes[id].1
    }

    pub fn start_variant(&self, id: NodeId) -> Ident {
        format_ident!("{}Starts", self.variant(id))
    }

    /// A value or a pattern of a node's lane.
    pub fn place(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        self.in_lane(id, self.variant(id), fields)
    }

    /// The same for the place from which it starts.
    pub fn start_place(&self, id: NodeId) -> TokenStream {
        self.in_lane(id, &self.start_variant(id), &[])
    }

    fn in_lane(&self, id: NodeId, variant: &Ident, fields: &[TokenStream]) -> TokenStream {
        let share = &self.layout[id];
        let [ty, outer] = [share.chunk, None].map(|chunk| lane_type(share.lane, chunk));
        let place = with_fields(quote!(#ty::#variant), fields);
        share
            .chunk
            .map(chunk_variant)
            .map_or(place.clone(), |chunk| quote!(#outer::#chunk(#place)))
    }

    /// A value or a pattern of a lost task that this node is to end.
    pub fn lost(&self, id: NodeId, fields: &[TokenStream]) -> TokenStream {
        let variant = self.variant(id);
        with_fields(quote!(__Lost::#variant), fields)
    }

    /// The variant of a cell that a node uses.
    pub fn cell_variant(&self, id: NodeId) -> TokenStream {
        let Storage::Cell { index, variant, .. } = self.layout[id].storage else {
            unreachable!("the plan asks only for the cell of a node that has one")
        };
        let (ty, variant) = (cell_type(index), cell_variant(variant));
        quote!(#ty::#variant)
    }

    /// The field that a member is, or is in.
    pub fn field(&self, member: Member) -> Ident {
        Ident::new(&self.layout.field(member).0, Span::call_site())
    }

    /// The numbers and the fields of the first `count` members of one sort.
    pub fn numbered(
        &self,
        count: usize,
        member: fn(usize) -> Member,
    ) -> (Vec<Literal>, Vec<Ident>) {
        (0..count)
            .map(|index| (number(index), self.field(member(index))))
            .unzip()
    }

    /// An `Option` that is made of the `__state` in the lane `__lane`, if its node passes a test.
    pub fn in_lanes(
        &self,
        borrow: &TokenStream,
        test: impl Fn(NodeId) -> bool,
        then: &TokenStream,
    ) -> TokenStream {
        let arm = |(lane, nodes): (usize, &Vec<NodeId>)| {
            let groups = self
                .layout
                .alike(nodes.iter().copied().filter(|&id| test(id)));
            let arms = groups.iter().map(|group| {
                let patterns = group
                    .iter()
                    .map(|&id| self.place(id, &[quote!(__state, ..)]));
                quote!(#(#patterns)|* => #then,)
            });
            let (field, lane) = (self.field(Member::Lane(lane)), number(lane));
            (!groups.is_empty())
                .then(|| quote!(#lane => match #borrow self.#field { #(#arms)* _ => __bt::None },))
        };
        let arms = self.layout.lanes.iter().enumerate().filter_map(arm);
        quote!(match __lane { #(#arms)* _ => __bt::None })
    }

    pub fn arrays(&self) -> (Vec<Literal>, Vec<Ident>) {
        self.numbered(self.layout.arrays.len(), |array| Member::Element(array, 0))
    }

    pub fn rust(&self, rust: &Rust) -> &TokenStream {
        &self.fragments[rust.code].tokens
    }

    pub fn ty(&self, ty: &Type) -> TokenStream {
        self.ty_at(ty, Span::call_site())
    }

    pub fn ty_at(&self, ty: &Type, span: Span) -> TokenStream {
        match ty {
            Type::Core(name) => core(name, span),
            Type::Position => quote_spanned!(span=> [__bt::f32; 3]),
            Type::Order(children) => {
                let children = number(*children);
                quote!(__bt::Order<#children>)
            }
            Type::Maybe(ty) => {
                let ty = &self.fragments[ty.code].tokens;
                quote!(__bt::Option<#ty>)
            }
            Type::Rust(ty) => self.fragments[ty.code].tokens.clone(),
        }
    }
}

/// An item of `bt_core::__private`.
pub fn core(name: &str, span: Span) -> TokenStream {
    let name = Ident::new(name, span);
    quote_spanned!(span=> __bt::#name)
}

pub fn with_fields(variant: TokenStream, fields: &[TokenStream]) -> TokenStream {
    if fields.is_empty() {
        variant
    } else {
        quote!(#variant(#(#fields),*))
    }
}

pub fn lane_type(lane: usize, chunk: Option<usize>) -> Ident {
    let name = chunk.map_or_else(
        || format!("__Lane{lane}"),
        |chunk| format!("__Lane{lane}Chunk{chunk}"),
    );
    Ident::new(&name, Span::call_site())
}

pub fn chunk_variant(chunk: usize) -> Ident {
    format_ident!("Chunk{chunk}")
}

pub fn cell_type(cell: usize) -> Ident {
    format_ident!("__Cell{cell}")
}

pub fn cell_variant(variant: usize) -> Ident {
    format_ident!("Holds{variant}")
}

/// The variant that mirrors one of the compiler's in bt-core.
pub fn mirrored(variant: impl std::fmt::Debug) -> Ident {
    Ident::new(&format!("{variant:?}"), Span::call_site())
}

/// An index or an id, whose type is left to inference.
pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}
