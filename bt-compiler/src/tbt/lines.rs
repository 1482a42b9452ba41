//! Parses text into lines.

use super::declaration::{self, Candidate};
use super::keyword::{Keyword, is_sentence, misspelled};
use super::lex::{Lexer, Token, is_space};
use super::name::{self, NameLine};
use super::report::{Fault, Report, Span};
use super::setting;
use crate::diagnostic::{Lint, excerpt};
use crate::limits::{MAX_LINES, MAX_NODES, MAX_SETTINGS};
use crate::syntax::Declaration;

const NODE_FORM: &str = "a node is written `node ID KIND X Y SETTING...`";
const LINK_FORM: &str = "a link is written `link PARENT CHILD`, with the ids of two nodes";

/// How a link that is switched off begins.
pub const OFF_LINK: &str = "# off link ";

/// The tokens of a `node` line before its settings.
pub const NODE_FIELDS: usize = 5;

#[derive(Default)]
pub struct Lines<'a> {
    pub name: Option<String>,
    pub declarations: Vec<Declaration>,
    pub nodes: Vec<NodeLine<'a>>,
    pub links: Vec<LinkLine>,
    /// The links that an editor has switched off, which are comments.
    pub off_links: Vec<LinkLine>,
    /// The comments that name nodes.
    pub names: Vec<NameLine>,
    /// Whether a node's id could not be read, which explains a link to a missing one.
    pub lost_a_node: bool,
}

#[derive(Clone)]
pub struct Id {
    pub value: i128,
    pub span: Span,
}

pub struct NodeLine<'a> {
    pub id: Id,
    pub key: Option<Token<'a>>,
    pub x: Option<(f32, Span)>,
    /// The settings are `None` if the line is too broken to tell what they are.
    pub settings: Option<Vec<Token<'a>>>,
}

pub struct LinkLine {
    pub parent: Id,
    pub child: Option<Id>,
    pub span: Span,
}

/// A line that is neither blank nor a comment.
struct Line<'a> {
    tokens: Vec<Token<'a>>,
    fault: Option<Fault>,
    span: Span,
}

/// Parses a file's lines, or returns `None` if the file holds nothing like a tree.
pub fn parse<'a>(text: &'a str, report: &mut Report) -> Option<Lines<'a>> {
    if let Some(fault) = unreadable(text) {
        report.error(fault.span, fault.message, fault.help);
        return None;
    }
    let mut lines = Lines::default();
    let mut next_start = 0;
    let (mut off_links, mut names, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
    let significant = text.split('\n').filter_map(|raw| {
        let start = next_start;
        next_start += raw.len() + 1;
        off_links.extend(off_link(raw, start));
        names.extend(name::read(raw, start));
        Line::new(raw, start)
    });
    for (index, line) in significant.enumerate() {
        if index == MAX_LINES {
            let message = format!("this file is too long for the limit of {MAX_NODES} nodes");
            let help = format!("a file has at most {MAX_LINES} lines besides its comments");
            report.error(line.span, message, help);
            return None;
        }
        match line.keyword(report) {
            Some(Keyword::Tree) => lines.tree(line, report),
            Some(Keyword::Node) => lines.node(line, report),
            Some(Keyword::Link) => lines.link(line, report),
            Some(Keyword::Declaration(declares)) => {
                candidates.push(Candidate::new(declares, line.tokens, line.fault, line.span));
            }
            None => {
                let message = "this line is not a `tree`, `node` or `link`, and is left out";
                let help = "begin it with `#` if it is a comment";
                report.warn(Lint::StrayText, line.span, message, help);
            }
        }
    }
    lines.declarations = declaration::read_all(&candidates, &lines.nodes, report);
    for name in names {
        match name {
            Ok(name) => lines.names.push(name),
            Err(fault) => report.warn(Lint::StrayText, fault.span, fault.message, fault.help),
        }
    }
    Some(Lines { off_links, ..lines })
}

fn off_link(raw: &str, start: usize) -> Option<LinkLine> {
    let ids = Lexer::new(raw.strip_prefix(OFF_LINK)?, start + OFF_LINK.len());
    match &ids.take(3).collect::<Result<Vec<_>, _>>().ok()?[..] {
        [parent, child] => Some(LinkLine {
            parent: id(parent)?,
            child: Some(id(child)?),
            span: start..start + raw.len(),
        }),
        _ => None,
    }
}

/// Returns a fault of the whole file that would make errors about single lines misleading.
fn unreadable(text: &str) -> Option<Fault> {
    let fault = |span, message, help| {
        Some(Fault {
            span,
            message,
            help,
        })
    };
    if text.chars().all(is_space) {
        let help = "a tree needs a `root` node, a node under it, and a link between them";
        return fault(0..0, "this file is empty", help);
    }
    if text.starts_with("version https://git-lfs") {
        let message = "this file is a Git LFS pointer, not the tree itself";
        return fault(0..0, message, "run `git lfs pull`");
    }
    // `=======` alone may just underline a title.
    let (at, marker) = ["<<<<<<<", ">>>>>>>"].into_iter().find_map(|marker| {
        let mut found = text.match_indices(marker);
        found.find(|&(at, _)| at == 0 || text[..at].ends_with('\n'))
    })?;
    fault(
        at..at + marker.len(),
        "this file has an unresolved merge conflict",
        "keep one side, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
    )
}

impl<'a> Line<'a> {
    fn new(raw: &'a str, start: usize) -> Option<Self> {
        let text = raw.trim_start_matches(is_space);
        if text.is_empty() || text.starts_with('#') || text.starts_with("//") {
            return None;
        }
        let start = start + raw.len() - text.len();
        let mut line = Self {
            tokens: Vec::new(),
            fault: None,
            span: start..start + text.trim_end_matches(is_space).len(),
        };
        for token in Lexer::new(text, start).take(NODE_FIELDS + MAX_SETTINGS + 1) {
            match token {
                Ok(token) => line.tokens.push(token),
                Err(fault) => line.fault = Some(fault),
            }
        }
        Some(line)
    }

    /// Returns the keyword that the line has or was meant to have, or `None` for prose.
    fn keyword(&self, report: &mut Report) -> Option<Keyword> {
        let (first, rest) = self.tokens.split_first()?;
        let word = first.verbatim;
        if word.eq_ignore_ascii_case("node") {
            return (!is_sentence(rest)).then_some(Keyword::Node);
        } else if word.eq_ignore_ascii_case("link") {
            return (!is_sentence(rest)).then_some(Keyword::Link);
        } else if word.eq_ignore_ascii_case("tree") {
            // As in `Tree for the 'night' shift`, whose quotes are no mistake.
            return (rest.is_empty() || rest[0].quoted || self.fault.is_none())
                .then_some(Keyword::Tree);
        }
        let Some((meant, keyword)) = misspelled(first, rest) else {
            return declaration::keyword(&self.tokens).map(Keyword::Declaration);
        };
        report.error(
            first.span.clone(),
            format!("a line cannot begin with `{}`", excerpt(word)),
            format!("did you mean `{meant}`? Begin the line with `#` if it is a comment"),
        );
        Some(keyword)
    }

    /// Returns whether the line's keyword is spelled right. If not, that error is the line's only
    /// one.
    fn begins_with(&self, keyword: &str) -> bool {
        self.tokens[0].verbatim.eq_ignore_ascii_case(keyword)
    }

    /// How many tokens come before a node's settings. In `node 3 wait "1" "2"` the quotes show that
    /// the numbers are no x and y, unless the id is quoted too.
    fn node_fields(&self) -> usize {
        let is_setting = |index: usize| self.tokens[index].quoted && !self.tokens[1].quoted;
        let count = self.tokens.len().min(NODE_FIELDS);
        (3..count).find(|&index| is_setting(index)).unwrap_or(count)
    }

    /// Reports a fault in the line's quotes, and returns whether there was one.
    fn report_fault(&mut self, report: &mut Report) -> bool {
        let fault = self.fault.take();
        fault.is_some_and(|fault| {
            report.error(fault.span, fault.message, fault.help);
            true
        })
    }
}

impl<'a> Lines<'a> {
    fn tree(&mut self, mut line: Line, report: &mut Report) {
        if line.report_fault(report) {
            return;
        }
        let words = &line.tokens[1..];
        if self.name.is_some() {
            let message = "the tree has been named already";
            let help = "keep one `tree` line, and begin a comment with `#`";
            report.warn(Lint::StrayText, line.span, message, help);
        }
        // A quoted name wins over a sentence that happens to begin with "Tree".
        if self.name.is_none() || matches!(words, [Token { quoted: true, .. }]) {
            self.name = Some(words.iter().map(Token::text).collect::<Vec<_>>().join(" "));
        }
    }

    fn node(&mut self, mut line: Line<'a>, report: &mut Report) {
        let mut intact = line.begins_with("node") && !line.report_fault(report);
        let fields = line.node_fields();
        if intact && fields < NODE_FIELDS {
            let missing = ["an id", "a kind", "its x and y", "its y"][fields - 1];
            report.error(line.span, format!("this node lacks {missing}"), NODE_FORM);
            intact = false;
        }
        if let Some(excess) = line.tokens.get(NODE_FIELDS + MAX_SETTINGS) {
            let message = format!("this node has more than the limit of {MAX_SETTINGS} settings");
            report.error(excess.span.clone(), message, "put text in quotes");
            intact = false;
        }
        let id = match line.tokens.get(1) {
            Some(token) if intact => checked_id(token, NODE_FORM, report),
            token => token.and_then(id),
        };
        let Some(id) = id else {
            self.lost_a_node = true;
            return;
        };
        let x = intact.then(|| place(&line.tokens, report)).flatten();
        self.nodes.push(NodeLine {
            id,
            key: line.tokens.get(2).cloned(),
            settings: x.is_some().then(|| line.tokens.split_off(NODE_FIELDS)),
            x,
        });
    }

    fn link(&mut self, mut line: Line, report: &mut Report) {
        let intact = line.begins_with("link") && !line.report_fault(report);
        let (parent, child) = match &line.tokens[1..] {
            [parent, child] if intact => (
                checked_id(parent, LINK_FORM, report),
                checked_id(child, LINK_FORM, report),
            ),
            ids => {
                if intact {
                    let message = format!("a link takes 2 ids, but this one has {}", ids.len());
                    report.error(line.span.clone(), message, LINK_FORM);
                }
                (ids.first().and_then(id), ids.get(1).and_then(id))
            }
        };
        self.links.extend(parent.map(|parent| LinkLine {
            parent,
            child,
            span: line.span,
        }));
    }
}

pub fn id(token: &Token) -> Option<Id> {
    let value = token.verbatim.parse().ok();
    Some(Id {
        value: value.or_else(|| setting::integer(token.verbatim).ok())?,
        span: token.span.clone(),
    })
}

fn checked_id(token: &Token, form: &str, report: &mut Report) -> Option<Id> {
    let id = id(token);
    if id.is_none() {
        let text = excerpt(token.verbatim);
        let message = format!("`{text}` is not a node's id, which is a whole number");
        report.error(token.span.clone(), message, form);
    }
    id
}

/// A node's x, if both it and the y are numbers.
fn place(tokens: &[Token], report: &mut Report) -> Option<(f32, Span)> {
    let mut coordinate = |name, token: &Token| {
        let number = setting::number(token.verbatim).inspect_err(|cause| {
            let message = format!("`{}` cannot be {name}: {cause}", excerpt(token.verbatim));
            report.error(token.span.clone(), message, NODE_FORM);
        });
        number.ok()
    };
    let x = coordinate("the node's x", &tokens[3])?;
    coordinate("the node's y", &tokens[4])?;
    Some((x, tokens[3].span.clone()))
}
