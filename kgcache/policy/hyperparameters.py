"""Everything that decides how a policy learns."""

from typing import Literal, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from kgcache.policy.architectures import HISTORY, READER

MAX_WIDTH = 1_024

_HISTORY_ONLY = {"embedding_size", "text", "history"}
_HISTORY_DEFAULTS = {"batch": 5, "epochs": 4, "gamma": 0.8, "hidden": 32, "entropy": 0.02}


class Hyperparameters(BaseModel):
    """Setting a field that only `history` has also chooses that architecture, which has a few defaults of its own."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    architecture: str = Field(READER, max_length=100, description="reader, history, or one of your own.")
    method: Literal["residual", "sum", "base"] = "residual"
    seed: int = Field(0, ge=0, lt=1 << 32)
    episodes: int = Field(500, ge=1, description="Games played in all.")
    batch: int = Field(20, ge=1, description="Games played, one after another, for each update.")
    max_steps: int = Field(50, ge=1, description="Steps after which a game is cut off.")
    gamma: float = Field(0.9, ge=0, le=1, description="The discount, γ.")
    gae: float = Field(0.8, ge=0, le=1, description="λ of the generalised advantage estimate.")
    epochs: int = Field(2, ge=1, description="Passes over each batch.")
    learning_rate: float = Field(0.005, gt=0, le=1)
    anneal: float = Field(0.7, ge=0, le=1, description="The share of the learning rate lost by the end.")
    weight_decay: float = Field(0.1, ge=0, le=1)
    kl: float = Field(1.0, ge=0, le=100, description="The weight of the penalty for moving a policy.")
    entropy: float = Field(0.0, ge=0, le=100, description="The weight of the entropy bonus.")
    value: float = Field(0.5, ge=0, le=100, description="The weight of the critic's loss.")
    dropout: float = Field(
        0.3, ge=0, le=1, description="The chance that a game hides a name's lower classes."
    )
    hidden: int = Field(64, ge=1, le=MAX_WIDTH, description="Hidden units in each layer's network.")

    imitation: float = Field(
        0.8, ge=0, le=1, description="The share of the games that DAgger plays before PPO begins."
    )
    replay: int = Field(
        2,
        ge=0,
        le=100,
        description="Gradient steps on replayed teacher labels, for each step on the latest batch.",
    )
    detours: float = Field(
        0.2,
        ge=0,
        le=1,
        description="The share of the games in which it is made to ignore the teacher for a while.",
    )
    smoothing: float = Field(
        0.03,
        ge=0,
        le=1,
        validation_alias=AliasChoices("smoothing", "doubt"),
        description="Label smoothing over the commands that differ from the teacher's only in their target.",
    )
    passes: int = Field(3, ge=1, le=1_000, description="Passes over the recorded episodes, if there are any.")
    repeat_penalty: float = Field(
        2.5,
        ge=0,
        le=100,
        description="What a command's logit loses each time it is repeated in one situation.",
    )
    temperature: float = Field(0.5, ge=0.01, le=100, description="Divides the trained policy's logits.")
    text_dropout: float = Field(
        0.1, ge=0, le=1, description="The chance that a game hides each optional field."
    )
    features: int = Field(
        20_000, ge=1, le=200_000, description="The most facts that it learns; the commonest stay."
    )

    embedding_size: int = Field(
        32, ge=1, le=MAX_WIDTH, description="history: numbers in a random word vector."
    )
    text: bool = Field(False, description="history: see whether the texts name a command's objects.")
    history: bool = Field(True, description="history: see what was tried and what it earned.")

    @property
    def reads(self) -> bool:
        """Does it need more of a game than its commands and rewards?"""
        return self.text or self.architecture != HISTORY

    @model_validator(mode="after")
    def _suits_architecture(self) -> Self:
        given = self.model_fields_set
        if "architecture" not in given and given & _HISTORY_ONLY:
            vars(self)["architecture"] = HISTORY
        if self.architecture == HISTORY:
            vars(self).update({name: value for name, value in _HISTORY_DEFAULTS.items() if name not in given})
        return self
