"""What an agent is asked at a step, and what it answers."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints

from kgcache import limits

Goal = Annotated[str, StringConstraints(max_length=limits.GOAL_CHARS)]
Text = Annotated[str, StringConstraints(max_length=limits.GAME_TEXT_CHARS)]
CommandText = Annotated[str, StringConstraints(max_length=limits.COMMAND_CHARS)]

EXAMPLE: JsonValue = {
    "goal": "Put everything in its place.",
    "observation": "You take the peach.",
    "inventory": "You are carrying: a peach.",
    "commands": ["insert peach into fridge", "put peach on sofa", "look"],
}


class Step(BaseModel):
    """What a player sees."""

    model_config = ConfigDict(extra="forbid", frozen=True, json_schema_extra={"examples": [EXAMPLE]})

    goal: Goal | None = Field(None, description="The task as the game states it, at every step or the first.")
    observation: Text = Field(
        description="The game's last reply; it may be raw, banner and status line included."
    )
    commands: list[CommandText] = Field(
        min_length=1, max_length=limits.COMMANDS, fail_fast=True, description="The admissible commands."
    )
    description: Text | None = Field(None, description="What `look` would say.")
    inventory: Text | None = Field(None, description="What `inventory` would say.")
    reward: float = Field(0.0, allow_inf_nan=False, description="The change in score at the last step.")
    last_command: CommandText | None = Field(
        None, description="What was really played, if not the last reply's command."
    )
    memory: str | None = Field(
        None,
        max_length=limits.MEMORY_BYTES,
        description="The last reply's; leave it out at an episode's start.",
    )
    greedy: bool = Field(False, description="Take the likeliest command instead of sampling.")
    seed: int | None = Field(None, description="Makes sampling repeatable; it is mixed with the step count.")
    explain: bool = Field(False, description="Add each layer's logits.")


class Decision(BaseModel):
    """The chosen command."""

    policy: str = Field(description="The id of the policy that chose it.")
    command: str
    index: int = Field(description="Its place in `commands`.")
    probabilities: list[float] = Field(description="One for each of `commands`.")
    value: float = Field(description="The discounted reward that the policy expects from here.")
    memory: str = Field(description="Opaque; send it back with the next step.")
    logits: list[list[float]] | None = Field(
        None,
        description="With `explain`: each layer's logit for each command, from the text itself to the root.",
    )
    warning: str | None = Field(
        None,
        description="A reason not to trust this choice: the goal is missing, most verbs or words are new to the "
        "policy, `memory` is full, or the policy was trained with another `linker`.",
    )
