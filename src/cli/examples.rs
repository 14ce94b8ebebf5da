//! The examples under each command's `--help`.

pub const RUN: &str = "\
Examples:
  ojrun                              judge everything under this folder
  ojrun fast.cpp slow.py tests/      judge two solvers on one folder of cases
  ojrun -c 'python3 slow.py' -t 2    judge a command, with 2 s for each case
  ojrun fast.cpp --debug             build with sanitizers, to see the line of a crash
  ojrun fast.cpp -                   run it on what you type or pipe in, and print its output
  ojrun --against HEAD               fail on new wrong verdicts and on slowdowns
  ojrun --resume                     continue a run that was interrupted
  ojrun --shard 2/3 --csv 2.csv      judge the second of three shards

Exit codes: 0 every solver did as expected, 1 some solver did not, 2 the run is incomplete.";

pub const LIST: &str = "\
Examples:
  ojrun list                         see what a run would judge
  ojrun list fast.cpp tests/ -v      with every case and every ignored path";

pub const COMPARE: &str = "\
Examples:
  ojrun compare fast.cpp slow.py tests/      time two solvers in turns
  ojrun compare fast.cpp --with -O0          time one source against itself with other flags
  ojrun compare fast.cpp --with -O0 --profile --metric instructions
  ojrun compare slow.py --with 'T={1,2,5}'   with each value of a variable";

pub const HISTORY: &str = "\
Examples:
  ojrun history HEAD~1..HEAD                 what the last commit did to verdicts and times
  ojrun history HEAD~1.. fast.cpp --html history.html --summary history.csv

Exit codes: 0 the range was measured, whatever was found, 2 it could not be.";

pub const STRESS: &str = "\
Examples:
  ojrun stress -s fast.cpp --tries 20        against brute.* or the reference, on inputs from gen.*
  ojrun stress -s fast.cpp --reference slow.py --generator gen.py --budget 1s
  ojrun stress -s fast.cpp --arguments '{seed} {size}' --sizes 2..50 --tries 20
  ojrun stress -s slow.py --slowest --tries 5

Exit codes: 0 no failure was found, 1 one was, 2 the search could not be done.";

pub const ADD: &str = "\
Examples:
  ojrun add                                  type the input, and then the answer
  ojrun add fast.cpp --answer 5              for one solver's problem, with this answer
  ojrun add --answer-file tests/1.out        with a copy of this file as the answer";

pub const BLESS: &str = "\
Examples:
  ojrun bless -s slow.py                     write the answers that are missing
  ojrun bless --overwrite --dry-run          see which answers would change";

pub const GRADE: &str = "\
Examples:
  ojrun grade class/ tests/ --grades sheet.csv --feedback feedback/
  ojrun grade class/ tests/ -t 2 -e 1e-6     with 2 s for each case, and a tolerance

Exit codes: 0 every student was graded, whatever the grades, 2 some student could not be.";

pub const EVAL: &str = "\
Examples:
  ojrun eval HumanEval.jsonl.gz samples.jsonl             judge the samples, and show pass@k
  ojrun eval HumanEval.jsonl.gz samples.jsonl --k 1,2 --summary pass.csv
  ojrun eval HumanEval.jsonl.gz samples.jsonl --resume    continue a run that was interrupted
  ojrun cluster eval HumanEval.jsonl.gz samples.jsonl     spread the run over a Slurm cluster

Exit codes: 0 every sample was judged, whatever its verdict, 2 the run is incomplete.";

pub const WATCH: &str = "\
Examples:
  ojrun watch fast.cpp --debug               judge again on every save, until Ctrl-C";

pub const REPORT: &str = "\
Examples:
  ojrun report ojrun-report.csv --html report.html
  ojrun report ojrun-report.csv --grades grades.csv";

pub const CLUSTER: &str = "\
Examples:
  ojrun cluster --shards 20 --partition short --dry-run
  ojrun cluster --shards 20 --account course --sbatch=--mem=4G --detach
  ojrun cluster --attach                     come back to the last job from this folder";

pub const INIT: &str = "\
Examples:
  ojrun init new -l python                   create an example problem with a solver
  ojrun init contest --listen                save what Competitive Companion sends";

pub const COMPLETIONS: &str = "\
Examples:
  ojrun completions bash > ojrun.bash
  ojrun completions --man > ojrun.1";

pub const CACHE: &str = "\
Examples:
  ojrun cache size
  ojrun cache clear";
