//! Adds, changes and removes `param`, `key` and `local` lines.

use super::branches::name_line;
use super::draft::Draft;
use crate::diagnostic::excerpt;
use crate::names::{check_node_name, snake_case};
use crate::syntax::{Argument, Declaration, Declares};
use crate::tbt::write::key_token;
use crate::tbt::{quoted, setting};

/// A part of a `param`, `key` or `local` line.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub enum Part {
    /// The name. The nodes that use it do not follow.
    Name,
    /// The type. A value that does not suit the new one is removed.
    Type,
    /// The default or the start. An empty text removes it.
    Value,
}

const VALUE_TOKEN: usize = 3;

/// Checks a new name for a key or a parameter.
///
/// # Errors
/// With a sentence that says what is wrong with it.
pub fn check_key_name(name: &str) -> Result<(), String> {
    snake_case(name).ok_or("A key's name needs a letter or a digit.")?;
    if setting::key(name).is_some() {
        return Err("Write the name without its `$`.".into());
    }
    check_node_name(name).map_err(|cause| format!("That cannot be its name: {cause}."))
}

fn check_free(draft: &Draft<'_>, name: &str) -> Result<(), String> {
    check_key_name(name)?;
    match find(draft, name) {
        Ok(_) => Err(format!("`{}` is declared already.", excerpt(name))),
        Err(_) => Ok(()),
    }
}

fn find<'a>(draft: &Draft<'a>, name: &str) -> Result<&'a (usize, Declaration), String> {
    let mut all = draft.drawing.declarations.iter();
    all.find(|(_, declaration)| declaration.name == name)
        .ok_or_else(|| format!("`{}` is not declared.", excerpt(name)))
}

/// Declares a number after all other declarations, so that no argument of a caller moves.
pub fn add(draft: &mut Draft<'_>, word: &str, name: &str) -> Result<(), String> {
    let mut all = Declares::ALL.into_iter();
    let declares = all
        .find(|declares| declares.word() == word)
        .ok_or("A declaration is a `param`, a `key` or a `local`.")?;
    check_free(draft, name)?;
    // With a default, the file's callers go on working.
    let default = if declares == Declares::Param {
        " \"0\""
    } else {
        ""
    };
    let text = format!("{word} {} number{default}", key_token(name));
    let last = draft.drawing.declarations.last().map(|(line, _)| *line);
    match last.or_else(|| name_line(draft.lines(), draft.drawing)) {
        Some(line) if line + 1 < draft.lines().len() => {
            _ = draft.lines_above.insert(line + 1, text);
        }
        Some(_) => draft.new_lines[2].push(text),
        None => draft.new_lines[0].push(text),
    }
    Ok(())
}

pub fn change(draft: &mut Draft<'_>, name: &str, part: Part, text: &str) -> Result<(), String> {
    let &(line, ref declaration) = find(draft, name)?;
    match part {
        Part::Name => {
            check_free(draft, text)?;
            draft.line(line).set_token(1, &key_token(text));
        }
        Part::Type => {
            let (word, mut types) = (
                declaration.declares.word(),
                declaration.declares.types().iter(),
            );
            let ty = types
                .find(|ty| ty.word() == text)
                .ok_or_else(|| format!("A `{word}` cannot have the type `{}`.", excerpt(text)))?;
            draft.line(line).set_token(2, text);
            let value = declaration.value.as_ref().and_then(Argument::as_text);
            // A number would pass for a key's name.
            let is_unsuited = |value| {
                setting::literal(*ty, value).is_err()
                    || text == "key" && setting::number(value).is_ok()
            };
            if value.is_some_and(is_unsuited) {
                draft.line(line).remove_token(VALUE_TOKEN);
            }
        }
        Part::Value if text.is_empty() => draft.line(line).remove_token(VALUE_TOKEN),
        Part::Value => {
            setting::literal(declaration.ty, text)
                .map_err(|cause| format!("`{}` cannot have that value: {cause}.", excerpt(name)))?;
            draft.line(line).set_token(VALUE_TOKEN, &quoted(text));
        }
    }
    Ok(())
}

pub fn remove(draft: &mut Draft<'_>, name: &str) -> Result<(), String> {
    draft.remove(find(draft, name)?.0);
    Ok(())
}
