use std::fs;
use std::process::Command;

use kernelcert_tests::Run;
use tempfile::TempDir;

/// A folder of files in which to run the command.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    /// The arguments have no spaces in them.
    fn run(&self, line: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kernelcert-under-test"));
        Run::of(command.args(line.split(' ')).current_dir(&self.0))
    }

    #[track_caller]
    fn output(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.exit, 0, "{}", run.stderr);
        run.stdout
    }

    #[track_caller]
    fn refuses(&self, line: &str, cause: &str) {
        let run = self.run(line);
        assert!(run.exit == 2 && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn gram_writes_each_format() {
    let folder = Folder::with(&[("p.csv", "0,0\n3,4\n"), ("named.csv", "id,u\n=a,1\nb,3\n")]);
    assert_eq!(folder.output("gram p.csv --kernel -r/s --let s=-2 -o -"), "0.0,2.5\n2.5,0.0\n");
    assert_eq!(folder.output("gram named.csv --kernel r -o -"), ",'=a,b\n'=a,0.0,2.0\nb,2.0,0.0\n");
    assert_eq!(
        folder.output("gram named.csv --kernel 1+i*(x-y) --ignore id -o -"),
        "1.0+0.0j,1.0-2.0j\n1.0+2.0j,1.0+0.0j\n"
    );
    assert_eq!(folder.run("gram p.csv --kernel r -o k.npy --json").json()["columns"], 2);
    assert_eq!(folder.output("gram k.npy --kernel dot(x,y) -o -"), "25.0,0.0\n0.0,25.0\n");
}

#[test]
fn libsvm_files_for_training_and_testing_agree_on_labels_and_columns() {
    let folder = Folder::with(&[
        ("train.csv", "u,kind,v\n1,dog,0\n0,cat,2\n"),
        ("test.csv", "V;U;Kind\r\n1;5;dog\r\n"),
    ]);
    let options = "--kernel dot(x,y) --class kind --format libsvm -o -";
    assert_eq!(
        folder.output(&format!("gram train.csv {options}")),
        "2 0:1 1:1.0 2:0.0\n1 0:2 1:0.0 2:4.0\n"
    );
    let test = folder.output(&format!("gram test.csv --against train.csv {options}"));
    assert_eq!(test, "2 0:1 1:5.0 2:2.0\n");
}

#[test]
fn gram_takes_a_triplet() {
    let folder = Folder::with(&[("p.csv", "1\n3\n"), ("law.toml", "gaussian = 2")]);
    assert_eq!(
        folder.output("gram p.csv --levy law.toml --additive -o -"),
        "4.0,16.0\n16.0,36.0\n"
    );
    assert_eq!(folder.output("gram p.csv --levy law.toml --centre -o -"), "2.0,-2.0\n-2.0,2.0\n");
}

#[test]
fn a_level_that_is_new_in_the_test_rows_need_not_change_the_kernel() {
    let folder = Folder::with(&[("train.csv", "v\na\nb\n"), ("test.csv", "v\na\nc\n")]);
    let run = |more| folder.run(&format!("gram test.csv --against train.csv --aa 3/4 -o -{more}"));
    let added = run("");
    assert!(added.stderr.contains("level `c`"), "{}", added.stderr);
    for (run, want) in [
        (added, [0.75, 0.125, 0.125, 0.125]),
        (run(" --new-levels missing"), [0.75, 0.25, 0.5, 0.5]),
        (run(" --levels a,b,c,d,e"), [0.75, 0.0625, 0.0625, 0.0625]),
    ] {
        let got = run.stdout.trim().split([',', '\n']).map(|cell| cell.parse::<f64>().unwrap());
        assert!(got.zip(want).all(|(got, want)| (got - want).abs() < 1e-15), "{}", run.stdout);
    }
}

#[test]
fn labels_stay_text_in_the_predictions() {
    let table = ",kind,v\n@a,=1+1,p\n-b,=1+1,p\n";
    let folder = Folder::with(&[("t.csv", table)]);
    let output = folder.output("aa t.csv --class kind --predict t.csv -o -");
    assert!(output.contains("\n'@a,'=1+1,") && output.contains("\n'-b,'=1+1,"), "{output}");
}

#[test]
fn a_failed_gram_leaves_files_as_they_were() {
    let bits = format!("#FPS1\n{}\ta\n{}\tb\n", "00".repeat(128), "ff".repeat(128));
    let folder = Folder::with(&[("p.csv", "0\n1\n"), ("k.csv", "old"), ("dense.fps", &bits)]);
    folder.refuses("gram p.csv --kernel log(r) -o k.csv", "undefined at row 1, column 1");
    folder.refuses("gram dense.fps --aa 3/4 -o k.csv", "too small for a double");
    folder.refuses("gram p.csv --kernel r --let s=1 -o k.csv", "not in the formula");
    folder.refuses("gram p.csv --kernel r -o p.csv", "would replace an input");
    folder.refuses("gram p.csv --kernel r -o k.dat", "--format");
    folder.refuses("gram p.csv --kernel i*(x-y) -o k.libsvm", "--real");
    assert_eq!((folder.read("k.csv"), folder.read("p.csv")), (b"old".into(), b"0\n1\n".into()));
}

const VOTES: &str = "party,a,b\nl,y,y\nl,y,y\nl,y,n\nl,?,y\nr,n,n\nr,n,n\nr,n,y\nr,,n\n?,y,y\n";

#[test]
fn aa_finds_test_columns_by_name_or_position() {
    let folder = Folder::with(&[
        ("train.csv", VOTES),
        ("full.csv", "party,a,b\nl,y,y\nl,n,n\n"),
        ("turned.csv", "\u{feff}id;B;A\r\n\r\n1;y;y\r\n2;n;n\r\n"),
        ("short.csv", "a\ny\n"),
    ]);
    let report =
        |test| folder.run(&format!("aa train.csv --class party --predict {test} --json")).json();
    let full = report("full.csv");
    assert_eq!(full["predictions"], report("turned.csv")["predictions"]);
    assert_eq!(full["predictions"][1]["class"], "r");
    assert_eq!((&full["accuracy"]["correct"], &full["classes"][0]["rows"]), (&1.into(), &4.into()));
    assert!(full["warnings"][0].as_str().unwrap().contains("no class"));
    folder.refuses("aa train.csv --class party --predict short.csv", "column named `b`");
    folder.refuses("aa train.csv --class colour", "`colour`");
    folder.refuses("aa train.csv --lambda 0.4", "[1/2, 1]");
}

#[test]
fn doubtful_levels_are_reported() {
    let folder = Folder::with(&[("t.csv", "colour,size\nred,1\nRed.,NA\nblue,2\n")]);
    for command in ["aa t.csv", "gram t.csv --aa 0.9 -o -"] {
        let doubts = folder.run(command).stderr;
        assert!(
            doubts.contains("`red` and `Red.`") && doubts.contains("--missing 'NA'"),
            "{doubts}"
        );
        assert_eq!(folder.run(&format!("{command} --ignore colour --missing NA")).stderr, "");
    }
    folder.refuses("gram t.csv --class colour --kernel r -o -", "--ignore");
}

#[test]
fn a_level_in_wide_letters_is_reported_beside_its_twin() {
    let folder = Folder::with(&[("t.csv", "colour\nred\nｒｅｄ\nblue\n")]);
    assert!(folder.run("aa t.csv").stderr.contains("`red` and `ｒｅｄ`"));
}

#[test]
fn an_accent_is_one_level_however_it_is_encoded() {
    let folder = Folder::with(&[("t.csv", "drink\ncaf\u{e9}\ncafe\u{301}\ntea\n")]);
    let report = folder.run("aa t.csv --json").json();
    assert_eq!(report["columns"][0]["levels"], serde_json::json!(["caf\u{e9}", "tea"]));
}

#[test]
fn aa_does_not_take_data_for_a_header() {
    let folder = Folder::with(&[("bare.csv", "1,0,0\n0,0,1\n1,1,0\n")]);
    folder.refuses("aa bare.csv", "--no-header");
    let report = folder.run("aa bare.csv --no-header --per-column --json").json();
    assert_eq!(report["classes"][0]["rows"], 3);
    assert_eq!(report["classes"][0]["lambda"].as_array().unwrap().len(), 3);
}

#[test]
fn arff_declares_levels_and_an_unknown_one_has_no_mass() {
    let train = "@relation r\n@attribute v {a, b, 'c d'}\n@data\na\na\na\nb\n";
    let folder = Folder::with(&[("train.arff", train), ("test.csv", "v\nc d\nz\n")]);
    let run = folder.run("aa train.arff --lambda 1/2 --predict test.csv --json");
    let density = |row: usize| run.json()["predictions"][row]["log_density"].clone();
    assert!((density(0).as_f64().unwrap() - 0.25f64.ln()).abs() < 1e-14);
    assert_eq!(density(1), "-inf");
    assert!(run.stderr.contains("`z`"));
}

#[test]
fn fingerprints_are_ranked_by_likelihood_ratio() {
    let folder = Folder::with(&[
        ("actives.fps", "0f\ta\n0e\tb\n07\tc\n"),
        ("decoys.fps", "f0\td\ne0\te\n70\tf\n"),
        ("library.fps", "f0\tworst\n0f\tbest\n1f\tnext\n"),
    ]);
    folder.output("aa actives.fps decoys.fps --predict library.fps --rank actives -o out.csv");
    let table = String::from_utf8(folder.read("out.csv")).unwrap();
    let names: Vec<&str> = table.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(names, ["row", "best", "next", "worst"]);
}
