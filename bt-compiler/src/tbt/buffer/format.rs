//! Formats a file as the engine would write it, and lists where the engine would read the original
//! differently.

use std::collections::HashMap;
use std::ops::Range;

use super::branches::name_line;
use super::drawing::{Card, Drawing, Id, Link};
use super::text::Line;
use crate::catalog::SettingType;
use crate::diagnostic::excerpt;
use crate::palette::{Field, Palette};
use crate::syntax::{Declaration, Declares, KeyType};
use crate::tbt::decode::Encoding;
use crate::tbt::lex::{Token, is_space};
use crate::tbt::lines::{NODE_FIELDS, OFF_LINK};
use crate::tbt::write::key_token;
use crate::tbt::{name, quoted, setting};

/// Finds the file that a `subtree` node's spellings mean.
pub type Locate<'a> = &'a mut dyn FnMut(&[&str]) -> Option<Located>;

/// How to write the path of a subtree.
pub struct Located {
    /// A path that means the same file as the written one.
    pub path: String,
    /// This is set if the engine does not find the file by that path either.
    pub is_lost_to_engine: bool,
}

/// A file as the engine would write it.
#[derive(Debug)]
pub struct Formatted {
    /// The formatted text means the same as the original, and its nodes keep their positions.
    pub text: String,
    /// The engine would read the original differently in these places.
    pub differences: Vec<Difference>,
}

/// A difference is a part of a file that the engine reads differently from bt.
#[derive(Debug)]
pub struct Difference {
    /// The difference is on this line, counted from 0.
    pub line: usize,
    /// The difference covers these bytes of the line.
    pub span: Range<usize>,
    /// The message says what the engine does.
    pub message: String,
    /// This is set if formatting removes the difference.
    pub is_fixable: bool,
}

pub fn format_file(
    encoding: Encoding,
    lines: &[Line],
    drawing: &Drawing,
    palette: &Palette,
    locate: Locate<'_>,
) -> Formatted {
    let mut engine = Formatter {
        lines,
        drawing,
        palette,
        locate,
        ids: new_ids(drawing),
        differences: Vec::new(),
    };
    engine.encoding(encoding);
    engine.check_ties();
    let mut spelled: HashMap<_, _> = drawing
        .cards
        .iter()
        .map(|card| (card.line, (2, engine.node(card))))
        .collect();
    spelled.extend(
        drawing
            .links
            .iter()
            .map(|link| (link.line, (3, engine.link(link)))),
    );
    let declarations = drawing.declarations.iter();
    spelled.extend(
        declarations.map(|(line, declared)| (*line, (1, engine.declaration(*line, declared)))),
    );
    let name = name_line(lines, drawing).zip(drawing.name.as_deref());
    spelled.extend(name.map(|(line, name)| (line, (0, format!("tree {}", quoted(name))))));
    let node_names: HashMap<_, _> = drawing.names.iter().map(|it| (it.line, it)).collect();

    // The name, the declarations, the nodes and then the links, each with the comments above it.
    let (mut parts, mut comments) = ([const { String::new() }; 4], String::new());
    for (index, line) in lines.iter().enumerate() {
        let whole = line.text.trim_matches(is_space);
        if let Some((part, text)) = spelled.get(&index) {
            let comment = &*inert(line.comment().trim_matches(is_space));
            comments.extend([comment, "\n"].into_iter().filter(|_| !comment.is_empty()));
            parts[*part].extend([&*std::mem::take(&mut comments), text, "\n"]);
        } else if let Some(it) = node_names.get(&index) {
            let text = name::write(engine.id(it.id), &it.text);
            comments.extend([&text, it.comment.trim_end_matches(is_space), "\n"]);
        } else if whole.starts_with(OFF_LINK) && !line.text.starts_with(OFF_LINK) {
            comments.extend([&inert(whole), "\n"]);
        } else if whole.is_empty() || whole.starts_with('#') || whole.starts_with("//") {
            comments.extend([whole, "\n"]);
        } else {
            comments.extend([&inert(&format!("# {whole}")), "\n"]);
        }
    }
    engine
        .differences
        .sort_by_key(|difference| (difference.line, difference.span.start));
    Formatted {
        text: parts.concat() + &comments,
        differences: engine.differences,
    }
}

/// Keeps a text that becomes a comment line from naming a node, or from being a link that is off.
fn inert(comment: &str) -> String {
    let has_meaning = name::read(comment, 0).is_some() || comment.starts_with(OFF_LINK);
    [if has_meaning { "# " } else { "" }, comment].concat()
}

/// Quotes an argument with its backslashes as they are, since it may be a path.
fn as_written(token: &Token<'_>) -> String {
    if token.quoted {
        format!("\"{}\"", token.verbatim)
    } else {
        quoted(token.verbatim)
    }
}

/// Returns new ids for the nodes whose own are not a positive `i32`.
fn new_ids(drawing: &Drawing) -> HashMap<Id, Id> {
    let is_linked = |id| {
        drawing
            .links
            .iter()
            .any(|link| link.parent == id || link.child == id)
    };
    let is_named = |id| drawing.names.iter().any(|name| name.id == id);
    let free = (1..).filter(|&id| drawing.card(id).is_none() && !is_linked(id) && !is_named(id));
    let ids = drawing.cards.iter().map(|card| card.id);
    ids.filter(|id| !(1..=i32::MAX.into()).contains(id))
        .zip(free)
        .collect()
}

struct Formatter<'a, 'b> {
    lines: &'a [Line],
    drawing: &'a Drawing,
    palette: &'a Palette,
    locate: Locate<'b>,
    ids: HashMap<Id, Id>,
    differences: Vec<Difference>,
}

impl Formatter<'_, '_> {
    fn report_fixable(&mut self, line: usize, span: &Range<usize>, message: impl Into<String>) {
        self.differences.push(Difference {
            line,
            span: span.clone(),
            message: message.into(),
            is_fixable: true,
        });
    }

    fn report_unfixable(&mut self, line: usize, span: &Range<usize>, message: impl Into<String>) {
        self.report_fixable(line, span, message);
        self.differences
            .last_mut()
            .into_iter()
            .for_each(|difference| difference.is_fixable = false);
    }

    fn encoding(&mut self, encoding: Encoding) {
        let (cards, links) = (&self.drawing.cards, &self.drawing.links);
        let first_matters =
            cards.iter().any(|card| card.line == 0) || links.iter().any(|link| link.line == 0);
        match encoding {
            Encoding::Utf16 { .. } => {
                self.report_fixable(
                    0,
                    &(0..0),
                    "from an asset pack, the engine reads no line of a file in UTF-16",
                );
            }
            Encoding::Utf8WithMark if first_matters => {
                self.report_fixable(0, &(0..0), "from an asset pack, the engine skips a line that begins with a byte order mark");
            }
            _ => {}
        }
        if let Some(line) = self
            .lines
            .iter()
            .rev()
            .skip(1)
            .rposition(|line| line.end == "\r")
        {
            let message =
                "the engine does not end a line at a carriage return alone, so it misses the next";
            self.report_fixable(self.lines.len() - 2 - line, &(0..0), message);
        }
    }

    fn check_ties(&mut self) {
        let drawing = self.drawing;
        for parent in &drawing.cards {
            let runs = |&&id: &&Id| drawing.link_above(id).is_some_and(|link| !link.is_off);
            let children = drawing.children(parent.id).iter().filter(runs);
            let children: Vec<_> = children.filter_map(|&id| drawing.card(id)).collect();
            for pair in children.windows(2).filter(|pair| {
                pair[0]
                    .x
                    .partial_cmp(&pair[1].x)
                    .is_some_and(std::cmp::Ordering::is_eq)
            }) {
                let (line, other) = (pair[1].line, pair[0].id);
                let message =
                    format!("the engine may run this before node {other}, which is at the same x");
                self.report_unfixable(line, &self.lines[line].tokens()[3].span, message);
            }
        }
    }

    /// Checks a line's keyword, and the spaces between its tokens.
    fn check_keyword_and_spaces(&mut self, line: usize, tokens: &[Token<'_>], keyword: &str) {
        if tokens[0].verbatim != keyword {
            let word = tokens[0].verbatim;
            self.report_fixable(
                line,
                &tokens[0].span,
                format!("the engine skips a line that begins with `{word}`"),
            );
        }
        let ends = [0]
            .into_iter()
            .chain(tokens.iter().map(|token| token.span.end));
        let mut gaps = ends.zip(tokens).map(|(end, next)| end..next.span.start);
        let text = &self.lines[line].text;
        if let Some(gap) = gaps.find(|gap| text[gap.clone()].contains(|c| !matches!(c, ' ' | '\t')))
        {
            self.report_fixable(
                line,
                &gap,
                "the engine parts words only at spaces and tabs, so it misreads this line",
            );
        }
    }

    fn id(&self, id: Id) -> Id {
        self.ids.get(&id).copied().unwrap_or(id)
    }

    fn declaration(&mut self, line: usize, declaration: &Declaration) -> String {
        let (tokens, word) = (self.lines[line].tokens(), declaration.declares.word());
        let effect = match declaration.declares {
            Declares::Param => "so the file takes no arguments there",
            Declares::Key => "so the key starts empty there",
            Declares::Local => "so all uses of the file share the key there",
        };
        let message = format!("the engine skips a `{word}` line, {effect}");
        self.report_unfixable(line, &tokens[0].span, message);
        let (name, ty) = (key_token(&declaration.name), declaration.ty.word());
        let value = tokens.get(3).map(|value| match declaration.ty {
            KeyType::Number | KeyType::Flag => format!(" {}", key_token(value.text().trim())),
            _ => format!(" {}", as_written(value)),
        });
        format!("{word} {name} {ty}{}", value.unwrap_or_default())
    }

    fn link(&mut self, link: &Link) -> String {
        let (parent, child) = (self.id(link.parent), self.id(link.child));
        if link.is_off {
            return format!("{OFF_LINK}{parent} {child}");
        }
        let (tokens, drawing) = (self.lines[link.line].tokens(), self.drawing);
        self.check_keyword_and_spaces(link.line, &tokens, "link");
        for (token, id) in tokens[1..].iter().zip([link.parent, link.child]) {
            if drawing.card(id).is_some_and(|card| card.line > link.line) {
                self.report_fixable(
                    link.line,
                    &token.span,
                    format!("the engine drops this link, since node {id} comes after it"),
                );
            } else if token.verbatim.parse::<Id>().is_err() {
                self.report_fixable(
                    link.line,
                    &token.span,
                    "the engine cannot read this id, and drops the link",
                );
            }
        }
        format!("link {parent} {child}")
    }

    fn node(&mut self, card: &Card) -> String {
        let (line, source) = (card.line, &self.lines[card.line]);
        let (tokens, entry) = (source.tokens(), self.palette.get(&card.key));
        self.check_keyword_and_spaces(line, &tokens, "node");
        if !tokens[1].verbatim.parse::<i32>().is_ok_and(|id| id > 0) {
            self.report_fixable(
                line,
                &tokens[1].span,
                "the engine gives this node another id, and so drops its links",
            );
        }
        let (key, shown) = (
            entry.map_or(&card.key, |entry| &entry.key),
            excerpt(&card.key),
        );
        match entry {
            Some(entry) if entry.is_in_engine && *key == card.key => {}
            Some(entry) if entry.is_in_engine => {
                self.report_fixable(
                    line,
                    &tokens[2].span,
                    format!("the engine knows only `{key}`, so this node fails there"),
                );
            }
            _ => self.report_unfixable(
                line,
                &tokens[2].span,
                format!("the engine has no kind `{shown}`, so this node fails there"),
            ),
        }
        let [x, y] = [3, 4].map(|index| self.number(line, &tokens[index]));
        let mut text = format!("node {} {} {x} {y}", self.id(card.id), key_token(key));
        let fields = entry.map_or(&[][..], |entry| &entry.fields);
        for (index, token) in tokens[NODE_FIELDS..].iter().enumerate() {
            if index > 0 && card.is_subtree() {
                text.extend([" ", &as_written(token)]);
                continue;
            }
            let known = self.differences.len();
            let value = fields
                .get(index)
                .map_or_else(|| token.text(), |field| self.setting(line, token, field));
            // If the engine lacks the whole node, that has been reported already.
            if entry.is_none_or(|entry| !entry.is_in_engine) {
                self.differences.truncate(known);
            }
            text.extend([" ", &quoted(&value)]);
        }
        let comment = source.comment().trim_start_matches(is_space);
        if let Some(field) = fields
            .get(card.settings.len())
            .filter(|_| !comment.is_empty())
        {
            let message = format!(
                "the engine has no comments, and reads this one as settings from `{}` on",
                field.name
            );
            self.report_fixable(
                line,
                &(source.text.len() - comment.len()..source.text.len()),
                message,
            );
        }
        text
    }

    fn number(&mut self, line: usize, token: &Token<'_>) -> String {
        let text = token.text();
        match setting::double(&text) {
            Ok(number) if engine_number(&text).is_none() => {
                if number != 0.0 {
                    self.report_fixable(
                        line,
                        &token.span,
                        format!("the engine reads {:?} as 0", excerpt(&text)),
                    );
                }
                (number + 0.0).to_string()
            }
            _ => text,
        }
    }

    /// Formats a setting. One with a mistake stays as it is.
    fn setting(&mut self, line: usize, token: &Token<'_>, field: &Field) -> String {
        let (text, span) = (token.text(), &token.span);
        let shown = excerpt(&text);
        match (field.ty, setting::flag(&text), setting::position(&text)) {
            _ if field.reads_keys() && setting::key(&text).is_some() => {
                let instead = if field.ty == SettingType::Flag {
                    "false"
                } else {
                    "0"
                };
                self.report_unfixable(
                    line,
                    span,
                    format!("the engine has no `$key`, and reads {shown:?} as {instead}"),
                );
                text.trim().to_owned()
            }
            (SettingType::Number | SettingType::Count, ..) => self.number(line, token),
            (SettingType::Flag, Ok(flag), _) if !["true", "false", "1", "0"].contains(&&*text) => {
                if flag {
                    self.report_fixable(line, span, format!("the engine reads {shown:?} as false"));
                }
                flag.to_string()
            }
            (SettingType::Position, _, Ok(ours)) => {
                let mut parts = text
                    .split(' ')
                    .filter(|part| !part.is_empty())
                    .map(engine_number);
                let theirs = [(); 3].map(|()| parts.next().flatten().unwrap_or(0.0));
                let [ours, theirs] = [ours, theirs]
                    .map(|position| position.map(|number| (number + 0.0).to_string()).join(" "));
                if ours == theirs {
                    return text;
                }
                self.report_fixable(
                    line,
                    span,
                    format!("the engine reads {shown:?} as {theirs}"),
                );
                ours
            }
            (SettingType::Path, ..) => self.path(line, token),
            _ => match setting::choice(&field.words, &text).map(|index| &field.words[index]) {
                Ok(word) if *word != text => {
                    if word != "==" {
                        self.report_fixable(
                            line,
                            span,
                            format!("the engine reads {shown:?} as `==`"),
                        );
                    }
                    word.clone()
                }
                _ => text,
            },
        }
    }

    fn path(&mut self, line: usize, token: &Token<'_>) -> String {
        let text = token.text();
        let Some(Located {
            path,
            is_lost_to_engine,
        }) = (self.locate)(&[&text, token.verbatim])
        else {
            return token.verbatim.replace(r"\\", "/").replace('\\', "/");
        };
        let message = |why| format!("the engine does not find this file, so the node fails: {why}");
        let elsewhere = "it looks for it exactly as written, in the asset folder alone";
        if is_lost_to_engine {
            self.report_unfixable(line, &token.span, message(elsewhere));
        } else if path != text {
            let why = if token.verbatim.contains('\\') {
                "a backslash is an escape there, and no separator"
            } else if path.to_lowercase() == text.to_lowercase() {
                "its letter case differs, which matters on some systems"
            } else {
                elsewhere
            };
            self.report_fixable(line, &token.span, message(why));
        }
        path
    }
}

/// Parses a number as the engine does: a sign, digits, a point and an exponent, with nothing around
/// them.
fn engine_number(text: &str) -> Option<f32> {
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
    text.parse().ok().filter(|_| is_plain)
}
