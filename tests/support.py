"""What many tests share: the sample, the real corpora, servers and the command line."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from newsloom.cli.main import cli

ROOT = Path(__file__).parent.parent
SAMPLE_FILE = ROOT / "newsloom" / "sample.jsonl"
SAMPLE = [json.loads(line) for line in SAMPLE_FILE.read_text("utf-8").splitlines()]
TEST_MODEL = ROOT / "tests" / "model"
COMMAND = [sys.executable, "-m", "newsloom"]


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def corpus_file(name, split):
    path = ROOT.parent / "shared" / "data" / name / f"{split}.jsonl.xz"
    if not path.exists():
        unavailable(f"the corpus {name} is not in ../shared/data")
    return path


def of_event(label):
    return [record for record in SAMPLE if record["event"] == label]


def write_jsonl(path, records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


def exported(loom):
    return {record["id"]: record for record in loom.export()}


def places(loom):
    return {each["id"]: (each["event_id"], each["story_id"], each["duplicate_of"]) for each in loom.export()}


def groups(records, field):
    """The partition that a field makes, whatever its values are called."""
    members = {}
    for record in records:
        members.setdefault(record[field], set()).add(record["id"])
    return {frozenset(group) for group in members.values()}


def invoke(*arguments):
    """A command that succeeds, in this process, which saves the seconds that `run` spends on imports."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def command(*arguments):
    return invoke(*arguments).stdout


def write_tiny_encoder(folder):
    """The folder of an untrained encoder that knows the sample's words."""
    import torch
    import transformers

    words = re.findall(r"[a-z0-9]+|\w", " ".join(f"{each.get('title')} {each.get('text')}" for each in SAMPLE).lower())
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]
    transformers.BertTokenizer(vocab={word: at for at, word in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return str(folder)


def split_as_a_model_would(loom, records):
    """They leave their event and its story, with no correction behind that."""
    ids = [record["id"] for record in records]
    article = loom.article(ids[0])
    loom.split_story(article.story_id, [loom.split_event(article.event_id, ids).cluster_id])
    with loom._database.writing() as connection:
        for table in ("pins", "corrections"):
            connection.exec_driver_sql(f"DELETE FROM {table}")
