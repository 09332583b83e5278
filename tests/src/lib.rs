//! What the test targets share.

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;

/// What a run of the command left behind.
pub struct Run {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs the command to its end.
    pub fn of(command: &mut std::process::Command) -> Self {
        let output = command.output().expect("the command starts");
        Self {
            exit: output.status.code().expect("the command is not killed"),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Standard output as one JSON object.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// Runs `kernelcert` with the given arguments, each a string or a path, and returns a [`Run`].
#[macro_export]
macro_rules! run {
    ($($argument:expr),* $(,)?) => {
        $crate::Run::of(
            std::process::Command::new(env!("CARGO_BIN_EXE_kernelcert-under-test"))$(.arg($argument))*,
        )
    };
}
