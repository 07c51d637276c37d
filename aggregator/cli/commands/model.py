import typer

from aggregator.cli.invocation import invocation, new_app
from aggregator.cli.output import say
from aggregator.errors import FetchError, InputError
from aggregator.stories.sentence_model import FILES, MISSING_EXTRA, MODEL, load_encoder, model_folder

app = new_app("The sentence model of the embeddings method.")


@app.callback()
def model() -> None:
    pass  # without a callback, Typer would run the only subcommand unasked


@app.command()
def download(context: typer.Context) -> None:
    """Fetch the model (about 480 MB) from the Hugging Face hub. Nothing else ever does."""
    try:
        from huggingface_hub import hf_hub_download  # noqa: PLC0415 - an optional extra
    except ImportError as error:
        raise InputError(MISSING_EXTRA) from error

    folder = model_folder(invocation(context).settings)
    for name in FILES:
        try:
            hf_hub_download(MODEL, name, local_dir=folder)
        except Exception as error:  # the hub's client passes on those of its transports
            raise FetchError(f"Could not fetch {name} of {MODEL} into {folder}: {error}") from error
    load_encoder(folder)
    say(f'The model is in {folder}. To use it, set method = "embeddings" under [grouping].')
