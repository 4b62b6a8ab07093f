"""`pyport run`: one pipeline in Python alone."""

import sys
import textwrap
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from pyport._compat.bundled import DATASETS
from pyport._compat.text import printable
from pyport.cli.options import Data, Json, Seed
from pyport.cli.output import print_json, say, table
from pyport.cli.progress import progress

app = typer.Typer(
    help="Run one of the four spam filters in Python. Needs no Octave.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Summary = dict[str, Any]


@app.command("ex6_spam")
def ex6_spam(
    mails: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MAIL]...", help="Text files to classify [spamSample1.txt]."),
    ] = None,
    data: Data = None,
    seed: Seed = 1,
    json: Json = False,
) -> None:
    """Train a linear SVM on 4,000 mails, test it, and classify your mails."""
    from pyport import pipelines

    with progress("Reading the mails and training") as show:
        run = pipelines.ex6_spam(
            data,
            seed=seed,
            mails=mails or (),
            progress=lambda at: show(f"Training: {at.sweeps:,} sweeps, {at.updates:,} updates"),
        )
    summary = {
        "pipeline": "ex6_spam",
        "data": str(run.folder),
        "seed": seed,
        "sample": {
            "file": str(run.sample.path),
            "stems": run.sample.stems,
            "word_indices": run.sample.word_indices.ravel().astype(int).tolist(),
            "features": len(run.features),
            "nonzero_features": int(run.features.sum()),
        },
        "train_mails": len(run.y),
        "support_vectors": len(run.model.alphas),
        "b": run.model.b,
        "train_accuracy": run.train_accuracy,
        "test_mails": len(run.ytest),
        "test_accuracy": run.test_accuracy,
        "heaviest_words": [{"word": word, "weight": weight} for word, weight in run.heaviest()],
        "mails": [
            {"file": str(mail.path), "known_words": len(mail.word_indices), "spam": is_spam}
            for mail, is_spam in zip(run.mails, run.is_spam, strict=True)
        ],
    }
    _report(summary, _show_ex6_spam, json)


@app.command("train_test")
def train_test(data: Data = None, json: Json = False) -> None:
    """Train naive Bayes on 700, 400, 100 and 50 documents, and count its mistakes."""
    from pyport import pipelines

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        run = pipelines.train_test(data)
    doubts = list(dict.fromkeys(str(warning.message) for warning in caught))
    for doubt in doubts:
        print(printable(f"pyport: warning: {doubt}"), file=sys.stderr)
    names = ("numTrainDocs", "numTestDocs", "numdocs_wrong", "fraction_wrong")
    summary = {
        "pipeline": "train_test",
        "data": str(run.folder),
        "runs": [{n: getattr(each, n) for n in names} for each in (run, *run.subsets.values())],
        "warnings": doubts,
    }
    _report(summary, _show_train_test, json)


@app.command("postings")
def postings(
    sentences: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SENTENCE]...", help="Sentences to classify, each in quotes."),
    ] = None,
    json: Json = False,
) -> None:
    """Learn abusive words from six postings, and classify your sentences."""
    from pyport import pipelines
    from pyport.pipelines.postings import words

    run = pipelines.postings(sentences or ())
    summary = {
        "pipeline": "postings",
        "postings": [
            {"text": text, "class": int(label)}
            for text, label in zip(run.postingList, run.classVec[0], strict=True)
        ],
        "vocabList": run.vocabList,
        "p0V": run.p0V[0].tolist(),
        "p1V": run.p1V[0].tolist(),
        "pAb": run.pAb,
        "sentences": [
            {
                "text": text,
                "class": int(label),
                "unknown_words": [w for w in dict.fromkeys(words(text)) if w not in run.vocabList],
            }
            for text, label in zip(run.sentences, run.classes[:, 0], strict=True)
        ],
    }
    _report(summary, _show_postings, json)


@app.command("threshold_sweep")
def threshold_sweep(
    data: Data = None,
    seed: Seed = 1,
    threshold: Annotated[
        list[float] | None,
        typer.Option(metavar="P", min=0, max=1, help="Try this threshold; may be repeated."),
    ] = None,
    json: Json = False,
) -> None:
    """Split 1,000 mails 6:4, and find the threshold at which naive Bayes does best."""
    from pyport import pipelines
    from pyport.pipelines.threshold_sweep import THRESHOLDS

    run = pipelines.threshold_sweep(data, seed=seed, thresholds=threshold or THRESHOLDS)
    summary = {
        "pipeline": "threshold_sweep",
        "data": str(run.folder),
        "seed": seed,
        "train_mails": run.trainnum,
        "test_mails": run.m - run.trainnum,
        "thresholds": run.thresholds[0].tolist(),
        "accuracies": run.accuracies[0].tolist(),
        "spam_missed": (run.predictions < run.testlabel).sum(axis=0).tolist(),
        "false_alarms": (run.predictions > run.testlabel).sum(axis=0).tolist(),
        "best_threshold": run.best_threshold,
        "best_accuracy": run.best_accuracy,
    }
    _report(summary, _show_threshold_sweep, json)


def describe_data(folder: Path) -> str:
    """Name a data folder for the user."""
    return f"{folder} (bundled)" if folder == DATASETS else str(folder)


def _report(summary: Summary, show: Callable[[Summary], None], as_json: bool) -> None:
    if as_json:
        print_json(summary)
        return
    if "data" in summary:
        say(f"Data: {describe_data(Path(summary['data']))}")
    if "seed" in summary:
        say(f"Seed: {summary['seed']}")
    show(summary)


def _show_ex6_spam(run: Summary) -> None:
    sample = run["sample"]
    ids = sample["word_indices"]
    say(f"\n1. Stems and word ids of {_short_name(sample['file'], run['data'])}")
    say(_indented(sample["stems"]))
    say(_indented(f"{len(ids)} ids: {' '.join(map(str, ids))}"))
    say(f"\n2. Features: {sample['nonzero_features']} of {sample['features']} are 1")
    say(
        f"\n3. Training on {run['train_mails']} mails: {run['train_accuracy']:.2%} right,"
        f" {run['support_vectors']} support vectors, b = {run['b']!r}"
    )
    say(f"\n4. Test on {run['test_mails']} mails: {run['test_accuracy']:.2%} right")
    say("\n5. Heaviest words")
    table(["word", "weight"], ([w["word"], f"{w['weight']:.6f}"] for w in run["heaviest_words"]))
    say("\n6. Mails")
    rows = (
        [_short_name(mail["file"], run["data"]), str(mail["known_words"]), _spam_verdict(mail)]
        for mail in run["mails"]
    )
    table(["mail", "known words", "verdict"], rows)


def _show_train_test(run: Summary) -> None:
    rows = (
        [
            str(each["numTrainDocs"]),
            f"{each['numdocs_wrong']} of {each['numTestDocs']}",
            f"{each['fraction_wrong']:.1%}",
        ]
        for each in run["runs"]
    )
    say()
    table(["training documents", "wrong", "error"], rows)


def _show_postings(run: Summary) -> None:
    classes = ("0 not abusive", "1 abusive")
    table(["posting", "class"], ([p["text"], classes[p["class"]]] for p in run["postings"]))
    say(f"\n{len(run['vocabList'])} words, pAb = {run['pAb']:g}. Log probabilities by class:")
    columns = zip(run["vocabList"], run["p0V"], run["p1V"], strict=True)
    table(["word", "p0V", "p1V"], ([word, f"{p0:.4f}", f"{p1:.4f}"] for word, p0, p1 in columns))
    rows = (
        [_one_line(s["text"]), classes[s["class"]], " ".join(s["unknown_words"])]
        for s in run["sentences"]
    )
    say()
    table(["sentence", "class", "unknown words"], rows)


def _show_threshold_sweep(run: Summary) -> None:
    say(f"\nTrained on {run['train_mails']} mails, tested on {run['test_mails']}.")
    names = ("thresholds", "accuracies", "spam_missed", "false_alarms")
    rows = (
        [f"{threshold:.15g}", f"{accuracy:.2%}", str(missed), str(alarms)]
        for threshold, accuracy, missed, alarms in zip(*(run[n] for n in names), strict=True)
    )
    table(["threshold", "accuracy", "spam missed", "false alarms"], rows)
    say(f"\nBest threshold: {run['best_threshold']:.15g}, right on {run['best_accuracy']:.2%}")


def _spam_verdict(mail: Summary) -> str:
    verdict = "spam" if mail["spam"] else "not spam"
    return verdict if mail["known_words"] else f"{verdict}, by b alone"


def _short_name(file: str, data: str) -> str:
    path = Path(file)
    folder = next((f for f in (Path.cwd(), Path(data)) if path.is_relative_to(f)), None)
    return _one_line(str(path.relative_to(folder) if folder else path))


def _one_line(text: str) -> str:
    """Keep a user's text from starting what looks like another row."""
    return text.replace("\n", r"\n").replace("\t", r"\t")


def _indented(text: str) -> str:
    return textwrap.fill(text, 80, initial_indent="   ", subsequent_indent="   ")
