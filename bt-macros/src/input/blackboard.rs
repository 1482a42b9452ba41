//! The tree's struct.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Generics, Token, Type, Visibility, braced, parse_quote, token};

use super::attributes::{Derives, Options, cfg_of, predicate_of};
use super::parser::Parser;
use super::words::Words;

pub struct Blackboard {
    /// These are the struct's attributes, without `#[tree(..)]` and `derive(Default)`.
    pub attributes: Vec<Attribute>,
    pub derives: Derives,
    pub options: Options,
    pub visibility: Visibility,
    pub name: Ident,
    pub generics: Generics,
    pub fields: Vec<Field>,
    /// This is set if the macro made the struct up, and so must supply serde itself.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub implicit: bool,
}

pub struct Field {
    /// These are the field's attributes, without `#[arg]`, `#[key]` and `#[entities]`.
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub ty: Type,
    pub start: Option<Expr>,
    pub is_arg: bool,
    pub is_key: bool,
    pub words: Option<Words>,
    /// Whether the field is marked with Bevy's `#[entities]`.
    pub holds_entities: bool,
}

impl Blackboard {
    /// The struct of `include_tree!`'s short form.
    pub fn implicit(name: Ident, saves: bool) -> Self {
        Self {
            attributes: vec![
                parse_quote!(#[doc = " A behavior tree, compiled from a `.tbt` file."]),
                parse_quote!(#[derive(::core::clone::Clone, ::core::fmt::Debug)]),
            ],
            derives: Derives::implicit(saves),
            options: Options::default(),
            visibility: parse_quote!(pub),
            name,
            generics: Generics::default(),
            fields: Vec::new(),
            implicit: true,
        }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name.unraw() == name)
    }

    /// Returns the `#[cfg]`s that everything generated for the struct must share.
    pub fn cfg(&self) -> TokenStream {
        cfg_of(&self.attributes)
    }
}

impl Field {
    pub fn word_names(&self) -> Vec<String> {
        self.words.iter().flat_map(Words::names).collect()
    }

    /// Returns the predicate under which the struct exists, unless it always does.
    pub fn cfg_predicate(&self) -> Option<TokenStream> {
        predicate_of(&self.attributes)
    }

    pub fn cfg(&self) -> TokenStream {
        cfg_of(&self.attributes)
    }
}

impl Parser {
    pub(super) fn blackboard(
        &mut self,
        stream: ParseStream<'_>,
        attributes: Vec<Attribute>,
        visibility: Visibility,
    ) -> syn::Result<Blackboard> {
        stream.parse::<Token![struct]>()?;
        let name = stream.parse()?;
        let mut generics: Generics = stream.parse()?;
        generics.where_clause = stream.parse()?;
        let mut fields = Vec::new();
        if stream.peek(token::Paren) {
            return Err(
                stream.error("a tree's fields have names, as in `struct Guard { ammo: u32 }`")
            );
        } else if stream.parse::<Option<Token![;]>>()?.is_none() {
            let list;
            braced!(list in stream);
            while !list.is_empty() {
                fields.push(self.field(&list)?);
                self.comma(&list, "fields")?;
            }
        }
        let (own, others): (Vec<_>, _) = attributes
            .into_iter()
            .partition(|attribute| attribute.path().is_ident("tree"));
        let (derives, attributes) = self.derives(others);
        let options = self.options(&own);
        let fields = keep_entities_for_bevy(fields, &attributes);
        Ok(Blackboard {
            attributes,
            derives,
            options,
            visibility,
            name,
            generics,
            fields,
            implicit: false,
        })
    }

    fn field(&mut self, list: ParseStream<'_>) -> syn::Result<Field> {
        let mut attributes = Attribute::parse_outer(list)?;
        let mut marked = |marker: &str| {
            let count = attributes.len();
            attributes.retain(|attribute| !matches!(&attribute.meta, syn::Meta::Path(path) if path.is_ident(marker)));
            attributes.len() < count
        };
        let (is_arg, is_key) = (marked("arg"), marked("key"));
        let holds_entities = marked("entities");
        let (visibility, name) = (list.parse()?, list.parse()?);
        list.parse::<Token![:]>()?;
        let ty = list.parse()?;
        let words = attributes
            .iter()
            .position(|attribute| attribute.path().is_ident("words"));
        let words = words.and_then(|index| self.variants(&attributes.remove(index), &ty));
        let start = list
            .parse::<Option<Token![=]>>()?
            .map(|_| self.expression(list))
            .transpose()?;
        if let Some(start) = start.as_ref().filter(|_| is_arg) {
            self.error(
                start,
                "an `#[arg]` field has no start value",
                "`new` is given its value, so remove one or the other",
            );
        }
        Ok(Field {
            attributes,
            visibility,
            name,
            ty,
            start,
            is_arg,
            is_key: is_key || words.is_some(),
            words,
            holds_entities,
        })
    }
}

/// Puts `#[entities]` back if one of Bevy's derives reads it. Without those, rustc would refuse it.
fn keep_entities_for_bevy(mut fields: Vec<Field>, on_struct: &[Attribute]) -> Vec<Field> {
    let reads_it = |attribute: &Attribute| {
        let mentions = |word| crate::tokens::mention(attribute, word);
        !attribute.path().is_ident("doc") && (mentions("Component") || mentions("MapEntities"))
    };
    if on_struct.iter().any(reads_it) {
        for field in fields.iter_mut().filter(|field| field.holds_entities) {
            field.attributes.push(parse_quote!(#[entities]));
        }
    }
    fields
}
