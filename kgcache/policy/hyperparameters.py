"""Everything that decides how a policy learns."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_WIDTH = 1_024


class Hyperparameters(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    method: Literal["residual", "sum", "base"] = "residual"
    seed: int = Field(0, ge=0, lt=1 << 32)
    episodes: int = Field(500, ge=1, description="Games played in all.")
    batch: int = Field(5, ge=1, description="Games played for each update.")
    max_steps: int = Field(50, ge=1, description="Steps after which a game is cut off.")
    gamma: float = Field(0.8, ge=0, le=1, description="The discount, γ.")
    gae: float = Field(0.8, ge=0, le=1, description="λ of the generalised advantage estimate.")
    epochs: int = Field(4, ge=1, description="Gradient steps on each batch.")
    learning_rate: float = Field(0.005, gt=0, le=1)
    anneal: float = Field(0.7, ge=0, le=1, description="The share of the learning rate lost by the end.")
    weight_decay: float = Field(0.1, ge=0, le=1)
    kl: float = Field(1.0, ge=0, le=100, description="The weight of the penalty for moving a policy.")
    entropy: float = Field(0.02, ge=0, le=100, description="The weight of the entropy bonus.")
    value: float = Field(0.5, ge=0, le=100, description="The weight of the critic's loss.")
    dropout: float = Field(
        0.3, ge=0, le=1, description="The chance that a game hides a name's lower classes."
    )
    hidden: int = Field(32, ge=1, le=MAX_WIDTH, description="Hidden units in each layer's network.")
    embedding_size: int = Field(32, ge=1, le=MAX_WIDTH, description="Numbers in a random word vector.")
    text: bool = Field(False, description="Also read the observation, description and inventory.")
