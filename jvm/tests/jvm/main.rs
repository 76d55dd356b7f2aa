//! The JVM's tests. They run the committed jars, and need no JDK.

mod api;
mod class_files;
mod command;
mod damage;
mod explain;
mod exports;
mod jars;
mod programs;
mod support;
mod tangles;
mod text;
mod verifier;

fn main() {
    let trials = [
        api::trials(),
        class_files::trials(),
        damage::trials(),
        verifier::trials(),
        tangles::trials(),
        command::trials(),
        explain::trials(),
        exports::trials(),
        jars::trials(),
        text::trials(),
        programs::trials(),
    ];
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}
