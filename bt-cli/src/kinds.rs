//! `bt kinds`

use std::fmt::Write;

use bt_compiler::catalog::{Arity, Availability, KINDS, Kind, Setting, SettingType};
use clap::builder::styling::{AnsiColor, Style};

use crate::{Failure, output};

const WIDTH: usize = 80;
const INDENT: &str = "    ";
const HEADING: Style = Style::new().bold().underline();
const KEY: Style = AnsiColor::Cyan.on_default().bold();
const ASIDE: Style = Style::new().dimmed();

#[derive(clap::Args)]
pub struct Kinds {
    /// How to print them
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
}

impl Kinds {
    pub fn run(&self) -> Result<(), Failure> {
        let groups = [
            (Arity::Composite, "Composites: one or more children"),
            (Arity::Decorator, "Decorators: one child"),
            (Arity::Leaf, "Leaves"),
        ];
        let sections = groups.map(|(arity, heading)| {
            let kinds = KINDS.iter().filter(|kind| kind.arity() == arity);
            match self.format {
                Format::Text => {
                    let entries: String = kinds.map(entry).collect();
                    format!("{HEADING}{heading}{HEADING:#}\n{entries}")
                }
                Format::Markdown => {
                    let rows: String = kinds.map(row).collect();
                    let head = "| Key | Settings and defaults | What it does | Host traits |";
                    format!("### {heading}\n\n{head}\n|---|---|---|---|\n{rows}")
                }
            }
        });
        output::styled_result(&sections.join("\n"))
    }
}

fn entry(kind: &Kind) -> String {
    let mut text = format!("\n{KEY}{}{KEY:#}", kind.key);
    if let Some(limit) = limit(kind) {
        _ = write!(text, " {ASIDE}({limit}){ASIDE:#}");
    }
    text.push('\n');
    for line in wrap(kind.summary, WIDTH - INDENT.len()) {
        _ = writeln!(text, "{INDENT}{line}");
    }
    for setting in kind.settings {
        let (given, takes) = (with_default(setting), takes(setting.ty));
        _ = writeln!(text, "{INDENT}  {given:<25} {ASIDE}{takes}{ASIDE:#}");
    }
    text
}

fn row(kind: &Kind) -> String {
    let setting = |setting: &Setting| match (setting.ty.words(), setting.default) {
        (None, Some(_)) => format!("`{}`", with_default(setting)),
        _ => format!("`{}` ({})", with_default(setting), takes(setting.ty)),
    };
    let settings: Vec<_> = kind.settings.iter().map(setting).collect();
    let needs: Vec<_> = kind.needs.iter().map(|it| format!("`{it:?}`")).collect();
    format!(
        "| `{}`{} | {} | {} | {} |\n",
        kind.key,
        limit(kind).map_or(String::new(), |limit| format!(" ({limit})")),
        settings.join(", "),
        kind.summary,
        needs.join(", "),
    )
}

fn limit(kind: &Kind) -> Option<String> {
    let place = match kind.availability {
        Availability::Engine => None,
        Availability::Extension => Some("not in the engine".to_owned()),
        Availability::RustOnly => Some("Rust only".to_owned()),
    };
    let name = kind.in_rust();
    let sigil = name.starts_with('@').then(|| format!("`{name}` in Rust"));
    place.into_iter().chain(sigil).reduce(|a, b| a + "; " + &b)
}

fn with_default(setting: &Setting) -> String {
    use SettingType::{Count, Flag, Number};
    match (setting.default, setting.ty) {
        (None, _) => setting.name.to_owned(),
        (Some(default), Number | Count | Flag) => format!("{} = {default}", setting.name),
        (Some(default), _) => format!("{} = {default:?}", setting.name),
    }
}

fn takes(ty: SettingType) -> String {
    let what = match ty {
        SettingType::Number => "number",
        SettingType::Count => "whole number",
        SettingType::Flag => "flag",
        SettingType::Position => "position",
        SettingType::Text | SettingType::Event => "text",
        SettingType::Method => "method of the context",
        SettingType::Path => "path",
        SettingType::Group => "text, or \"\" for none",
        SettingType::Comparison | SettingType::Aborts | SettingType::Trigger => {
            return format!("one of {}", ty.words().unwrap_or_default().join(", "));
        }
        SettingType::KeyUse(_) => "key",
        SettingType::Finding(..) => "key, or \"\" to store nothing",
        SettingType::Expression(_) | SettingType::Constructor => "Rust",
        SettingType::Optional(_) | SettingType::Watch => "Rust, optional",
    };
    what.to_owned()
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
