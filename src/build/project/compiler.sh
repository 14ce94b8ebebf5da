# Stands in for a compiler in a project's build. ojrun puts these above this text:
#   entry    the solver's source
#   state    a folder for this script's own files
#   compile  a function that calls the real compiler with the user's flags

# The solver is built, so the rest of the build is not needed.
[ -e "$state/executable" ] && exit 1

output='' previous='' level='' source='' has_object='' has_werror='' step=link
for word; do
    shift
    case $word in
    # Sanitizers distort the measurements, and `--debug` adds its own.
    -fsanitize=*) continue ;;
    -c) [ $step = link ] && step=compile ;;
    -E | -S | -M | -MM | -fsyntax-only | -shared | -r) step=other ;;
    -O*) level=$word ;;
    -Werror) has_werror=1 ;;
    -o?*) output=${word#-o} ;;
    -*) ;;
    *)
        if [ "$previous" = -o ]; then
            output=$word
        elif [ "$word" -ef "$entry" ]; then
            source=${word##*/}
        elif [ -f "$state/object" ] && cmp -s "$word" "$state/object"; then
            has_object=1
        fi
        ;;
    esac
    previous=$word
    set -- "$@" "$word"
done

# Git keeps no empty folder, so a checkout may lack the `bin` or `obj` that its author has.
case ${output#"$PWD"/} in
/* | *../*) ;;
*/*) mkdir -p "${output%/*}/" ;;
esac
if [ -n "$has_werror" ] && [ -z "$level" ] && [ $step != other ]; then
    # Optimising gives more warnings. Only those that the project's own command gives are errors.
    compile -O0 "$@" && compile "$@" -Wno-error || exit
else
    compile "$@" || exit
fi
[ $step = other ] && exit
if [ -n "$source" ]; then
    printf %s "$level" >"$state/level"
fi
if [ -n "$source" ] && [ $step = compile ]; then
    cp "${output:-${source%.*}.o}" "$state/object"
elif [ -n "$source$has_object" ] && [ $step = link ]; then
    # Under another name, the build can neither run it as a test nor delete it.
    output=${output:-a.out}
    mv "$output" "$(dirname "$output")/.ojrun-solver" || exit
    (cd "$(dirname "$output")" && printf %s "$PWD/.ojrun-solver") >"$state/executable"
    exit 1
fi
