use clap::CommandFactory;

use crate::output::{Exit, Output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kernelcert completions bash > ~/.local/share/bash-completion/completions/kernelcert
  kernelcert completions fish > ~/.config/fish/completions/kernelcert.fish")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> kernelcert::Result<Output> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut crate::Cli::command(), "kernelcert", &mut script);
    let text = String::from_utf8_lossy(&script).into_owned();
    Ok(Output::new(Exit::Done, move |json| {
        if json { serde_json::json!({ "script": text }).to_string() } else { text }
    }))
}
