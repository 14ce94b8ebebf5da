//! An archive of `javac`'s own classes, which saves it a third of its time on a short source.

use std::ffi::OsString;

use super::precompilation::{Precompilation, words};
use crate::build::context::BuildContext;
use crate::build::toolchain::Toolchain;

/// The archive has the classes that `javac` loads for this source, so it uses what solvers use.
const SAMPLE: &str = r#"
import java.io.*;
import java.util.*;

class Sample {
    enum Kind { ONE }

    static class Pair<T> implements Comparable<Pair<T>> {
        @Override
        public int compareTo(Pair<T> other) { return 0; }
    }

    public static void main(String[] arguments) throws IOException {
        List<Long> numbers = new ArrayList<>();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in))) {
            for (String word : in.readLine().split(" ")) numbers.add(Long.parseLong(word));
        }
        numbers.sort((a, b) -> Long.compare(b, a));
        switch (Kind.ONE) {
            case ONE: System.out.println("sum " + numbers.stream().mapToLong(Long::longValue).sum());
        }
    }
}
"#;

pub fn precompilation(
    context: &BuildContext,
    toolchain: &Toolchain,
    env: &[(String, OsString)],
) -> Precompilation {
    Precompilation {
        name: "javac's classes".into(),
        input: ("Sample.java", SAMPLE.into()),
        toolchain: toolchain.clone(),
        arguments: words(
            "-J-XX:ArchiveClassesAtExit={out}/javac.jsa -J-XX:-UsePerfData -J-XX:+UseSerialGC
             -J-XX:TieredStopAtLevel=1 -proc:none -classpath {out} -d {out} {out}/Sample.java",
        ),
        compiler_flags: Vec::new(),
        env: env.to_vec(),
        folder: None,
        machine: context.setup.machine(&[]),
        flags: words("-J-XX:SharedArchiveFile={out}/javac.jsa"),
    }
}
