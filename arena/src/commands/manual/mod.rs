//! `arena manual`

mod markdown;

use arena_engine::{Error, Result};
use clap::ValueEnum;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::output;

/// Print the man page, the command reference, or completions for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  arena manual man | man -l -
  source <(arena manual bash)
  arena manual fish > ~/.config/fish/completions/arena.fish")]
pub(crate) struct ManualArgs {
    /// What to print
    #[arg(value_enum, ignore_case = true)]
    form: Form,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Form {
    Man,
    Markdown,
    Bash,
    Zsh,
    Fish,
}

/// What holds for every command: a title, and a paragraph with `code` in backticks.
const CLOSING_SECTIONS: &[(&str, &str)] = &[
    ("Environment", "`ARENA_PLUGINS` lists folders of bot libraries, separated by colons."),
    (
        "Exit status",
        "0 when done, even if bots had faults; 2 for bad input; 1 for any other failure, and when\n\
         `arena check` finds one; 130 when interrupted.",
    ),
];

pub(crate) fn run(args: &ManualArgs, arena: clap::Command) -> Result<()> {
    let mut command = arena.disable_help_subcommand(true);
    let mut text = Vec::new();
    let mut complete = |shell| clap_complete::generate(shell, &mut command, "arena", &mut text);
    match args.form {
        Form::Bash => complete(Shell::Bash),
        Form::Zsh => complete(Shell::Zsh),
        Form::Fish => complete(Shell::Fish),
        Form::Markdown => text = markdown::page(command, CLOSING_SECTIONS).into_bytes(),
        Form::Man => man_page(command, &mut text)
            .map_err(|error| Error::failure("write the man page", error))?,
    }
    output::print(&String::from_utf8_lossy(&text))
}

/// One page, with a section for each command.
fn man_page(mut arena: clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
    arena.build();
    let whole = Man::new(arena.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    examples(&arena, page);
    for command in markdown::commands_of(&arena) {
        page.extend(
            format!(".SH \"{}\"\n", command.get_bin_name().unwrap_or_default().to_uppercase())
                .bytes(),
        );
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        // Their headings become paragraphs of this section.
        for line in String::from_utf8_lossy(&section).lines() {
            page.extend(if line.starts_with(".SH") { ".PP" } else { line }.bytes().chain([b'\n']));
        }
        examples(command, page);
    }
    for (title, text) in CLOSING_SECTIONS {
        page.extend(format!(".SH \"{}\"\n", title.to_uppercase()).bytes());
        for (part, font) in text.split('`').zip(["\\fR", "\\fB"].iter().cycle()) {
            page.extend(font.bytes().chain(part.bytes()));
        }
        page.push(b'\n');
    }
    Ok(())
}

/// What follows a command's help, with its lines kept as they are.
fn examples(command: &clap::Command, page: &mut Vec<u8>) {
    if let Some(help) = command.get_after_help() {
        let escaped = help.to_string().replace('\\', "\\e").replace('-', "\\-");
        let escaped = escaped.replace('\'', "\\(aq").replace('\n', "\n\\&");
        page.extend(format!(".PP\n.nf\n\\&{escaped}\n.fi\n").bytes());
    }
}
