"""One epoch of t5-small under transformers' Seq2SeqTrainer, at the fastest settings that we know.

Like raytm, it has no dropout, frozen embeddings, fused Adam, batches of like lengths and about
1,000 target tokens, and bfloat16 where the CPU has it. It prints its target tokens a second.

python benchmarks/seq2seq_trainer.py ROWS.parquet FOLDER
"""

import sys

import polars as pl
import torch
import transformers

from raytm.nn.devices import has_bfloat16

MODEL, PROMPT, BATCH_TOKENS = "google-t5/t5-small", "translate English to French: ", 1000


def main(rows: str, folder: str) -> None:
    torch.set_flush_denormal(True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL, dropout_rate=0.0)
    model.get_input_embeddings().requires_grad_(False)
    pairs = pl.read_parquet(rows).select("source", "target").rows()
    examples = [dict(tokenizer(PROMPT + source, text_target=target)) for source, target in pairs]
    tokens = sum(len(example["labels"]) for example in examples)
    settings = transformers.Seq2SeqTrainingArguments(
        folder,
        num_train_epochs=1,
        per_device_train_batch_size=round(BATCH_TOKENS * len(examples) / tokens),
        train_sampling_strategy="group_by_length",
        optim="adamw_torch_fused",
        learning_rate=5e-4,
        use_cpu=True,
        bf16=has_bfloat16(torch.device("cpu")),
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    collator = transformers.DataCollatorForSeq2Seq(tokenizer, model)
    trainer = transformers.Seq2SeqTrainer(model, settings, collator, examples)
    print(f"{tokens / trainer.train().metrics['train_runtime']:.1f} tok/s")


if __name__ == "__main__":
    main(*sys.argv[1:])
