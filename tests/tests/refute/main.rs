//! Counterexamples to statements about kernels: the checker, the searches and the command.

mod checker;
mod command;
mod denials;
mod finite;
mod merging;
mod searches;

use check::KernelStatement;

/// Reads `formula; domain; property; binding; ...`.
fn question(text: &str) -> KernelStatement {
    let parts: Vec<&str> = text.split(';').map(str::trim).collect();
    kernelcert::kernel::question(parts[0], parts[1], parts[2].parse().unwrap(), &parts[3..])
        .unwrap()
}
