#!/usr/bin/env bash
# A tour of the nearkin program: demo.sh PROGRAM [FILE [OPTION...]]. `./dev demo` builds and runs it.
set -euo pipefail

program=$(realpath "$1")
shift

# Prints a heading and a command, then runs the command.
show() {
  printf '\n# %s\n$ nearkin' "$1"
  shift
  printf ' %q' "$@"
  printf '\n'
  "$program" "$@"
}

if (($# == 0)); then
  cd "$(dirname "$0")/.."
  data=(examples/data/ratings.csv --titles examples/data/titles.csv)
  echo "These users, films and ratings are made up. User u1 likes sci-fi and dislikes romance."
  show "What should u1 see next?" recommend "${data[@]}" --user u1 -n 5
  show "Why the first?" recommend "${data[@]}" --user u1 -n 1 --explain
  show "And for a newcomer who has rated two films?" recommend "${data[@]}" --ratings m9=5,m1=1 -n 3
  show "What is like the first mystery?" similar "${data[@]}" --item m9 -n 5
  show "How would u1 rate another sci-fi film?" predict "${data[@]}" --user u1 --item m4
  show "And another romance?" predict "${data[@]}" --user u1 --item m20
  show "How close are the predictions, on ratings that are held out?" evaluate "${data[0]}" --folds 5
  printf '\nTo try your own ratings: ./dev demo FILE\n'
else
  show "How the file is read" info "$@"
  show "Recommendations for the first users" recommend "$@" --all -n 3 | sed -n 1,19p
  show "Look-alikes of the first items" similar "$@" --all -n 3 | sed -n 1,19p
fi
printf '\nFor everything else: %q --help\n' "$program"
