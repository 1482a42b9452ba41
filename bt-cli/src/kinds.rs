//! `bt kinds`

use std::fmt::Write;
use std::path::PathBuf;

use bt_compiler::catalog::{Arity, Availability, Host, KINDS, Kind, SettingType};
use bt_compiler::manifest::Manifest;
use bt_compiler::palette::{Entry, Field, Palette};
use clap::builder::styling::{AnsiColor, Style};

use crate::project::Projects;
use crate::{Failure, output};

const WIDTH: usize = 80;
const INDENT: &str = "    ";
const HEADING: Style = Style::new().bold().underline();
const KEY: Style = AnsiColor::Cyan.on_default().bold();
const ASIDE: Style = Style::new().dimmed();

#[derive(clap::Args)]
pub struct Kinds {
    /// A tree or a folder, whose project tells the game's own kinds
    #[arg(default_value = ".", value_name = "PATH")]
    path: PathBuf,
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
            self.section(heading, kinds.map(Row::built_in))
        });
        if !self.path.exists() {
            let reason = format!("there is no file or folder `{}`", self.path.display());
            return Err(Failure::Usage(reason));
        }
        let game = Projects::default()
            .of(&self.path)?
            .manifest
            .map(|manifest| self.of_game(&manifest));
        let sections = sections.into_iter().chain(game.into_iter().flatten());
        output::styled_result(&sections.collect::<Vec<_>>().join("\n"))
    }

    fn of_game(&self, manifest: &Manifest) -> Vec<String> {
        let Palette(entries) = Palette::new(&manifest.kinds);
        let kinds = entries.iter().take(manifest.kinds.len()).map(Row::of_game);
        let keys = manifest
            .keys
            .iter()
            .map(|key| format!("`{}: {}`", key.field, key.ty));
        let methods = manifest.methods.iter().map(|method| format!("`{method}`"));
        let list = |heading, items: std::collections::BTreeSet<String>| {
            let text = items.into_iter().reduce(|a, b| a + ", " + &b)?;
            Some(self.heading(heading) + "\n" + &wrap(&text, WIDTH).join("\n") + "\n")
        };
        let sections = [
            (!manifest.kinds.is_empty()).then(|| self.section("The game's kinds", kinds)),
            list("The game's methods, for `call`", methods.collect()),
            list("The game's keys", keys.collect()),
        ];
        sections.into_iter().flatten().collect()
    }

    fn heading(&self, heading: &str) -> String {
        match self.format {
            Format::Text => format!("{HEADING}{heading}{HEADING:#}\n"),
            Format::Markdown => format!("### {heading}\n"),
        }
    }

    fn section(&self, heading: &str, rows: impl Iterator<Item = Row>) -> String {
        let head = "| Key | Settings and defaults | What it does | Host traits |";
        let rows: String = match self.format {
            Format::Text => rows.map(|row| row.text()).collect(),
            Format::Markdown => {
                let head = format!("\n{head}\n|---|---|---|---|\n");
                [head]
                    .into_iter()
                    .chain(rows.map(|row| row.markdown()))
                    .collect()
            }
        };
        self.heading(heading) + &rows
    }
}

/// What is said of one kind.
struct Row {
    key: String,
    aside: Option<String>,
    summary: String,
    settings: Vec<Field>,
    needs: &'static [Host],
}

impl Row {
    fn built_in(kind: &Kind) -> Self {
        Self {
            key: kind.key.into(),
            aside: limit(kind),
            summary: kind.summary.into(),
            settings: kind.settings.iter().map(Field::from).collect(),
            needs: kind.needs,
        }
    }

    fn of_game(entry: &Entry) -> Self {
        Self {
            key: entry.key.clone(),
            aside: (entry.most_children > 0).then(|| "one child".to_owned()),
            summary: entry.summary.replace('\n', " "),
            settings: entry.fields.clone(),
            needs: &[],
        }
    }

    fn text(&self) -> String {
        let mut text = format!("\n{KEY}{}{KEY:#}", self.key);
        if let Some(aside) = &self.aside {
            _ = write!(text, " {ASIDE}({aside}){ASIDE:#}");
        }
        text.push('\n');
        for line in wrap(&self.summary, WIDTH - INDENT.len()) {
            _ = writeln!(text, "{INDENT}{line}");
        }
        for setting in &self.settings {
            let (given, takes) = (with_default(setting), takes(setting));
            _ = writeln!(text, "{INDENT}  {given:<25} {ASIDE}{takes}{ASIDE:#}");
        }
        text
    }

    fn markdown(&self) -> String {
        let setting = |setting: &Field| match setting.default {
            Some(_) if setting.words.is_empty() => format!("`{}`", with_default(setting)),
            _ => format!("`{}` ({})", with_default(setting), takes(setting)),
        };
        let settings: Vec<_> = self.settings.iter().map(setting).collect();
        let needs: Vec<_> = self
            .needs
            .iter()
            .map(|host| format!("`{host:?}`"))
            .collect();
        format!(
            "| `{}`{} | {} | {} | {} |\n",
            self.key,
            (self.aside.as_ref()).map_or(String::new(), |aside| format!(" ({aside})")),
            settings.join(", "),
            self.summary.replace('|', r"\|"),
            needs.join(", "),
        )
    }
}

fn limit(kind: &Kind) -> Option<String> {
    match kind.availability {
        Availability::Engine => None,
        Availability::Extension => Some("not in the engine".to_owned()),
        Availability::RustOnly => Some("Rust only".to_owned()),
    }
}

fn with_default(setting: &Field) -> String {
    use SettingType::{Count, Flag, Number};
    match (&setting.default, setting.ty) {
        (None, _) => setting.name.clone(),
        (Some(default), Number | Count | Flag) => format!("{} = {default}", setting.name),
        (Some(default), _) => format!("{} = {default:?}", setting.name),
    }
}

fn takes(setting: &Field) -> String {
    let what = match setting.ty {
        _ if !setting.words.is_empty() => return format!("one of {}", setting.words.join(", ")),
        SettingType::Number => "number",
        SettingType::Count => "whole number",
        SettingType::Flag => "flag",
        SettingType::Position => "position",
        SettingType::Text | SettingType::Event => "text",
        SettingType::StateName => "name of a state",
        SettingType::Method => "method of the context",
        SettingType::Path => "path",
        SettingType::Group => "text, or \"\" for none",
        SettingType::Comparison | SettingType::Aborts | SettingType::Trigger => "word",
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
