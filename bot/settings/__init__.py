"""Every setting, with its default. `loading` reads the user's."""

from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import BeforeValidator, Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from bot.domain.age_rule import LONGEST
from bot.domain.wikidata_ids import Language, Section, Vocabulary
from bot.settings.editing import Editing
from bot.settings.neighbours import NeighboursSettings
from bot.settings.part_of import PartOfSettings
from bot.settings.review import Review
from bot.settings.wikis import Wikis
from bot.util.errors import UsageError


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):  # `write: no` would otherwise be a threshold of 0, and write the most
        raise ValueError("expected a number")
    return value


Probability = Annotated[float, Field(ge=0, le=1), BeforeValidator(_no_truth_value)]
Angle = Annotated[float, Field(ge=0, le=180), BeforeValidator(_no_truth_value)]


class Gate(Section):
    write: Probability = 0.99
    review: Probability = 0.0
    min_age_days: Annotated[float, Field(ge=0, le=LONGEST), BeforeValidator(_no_truth_value)] = 7
    max_directions: Annotated[int, Field(ge=1, le=16), BeforeValidator(_no_truth_value)] = 16
    max_off_opposite: Angle = 180
    max_off_map: Angle = 90

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.review > self.write:
            raise ValueError("the review threshold is above the write threshold")
        return self


OWN_MODEL = "borderbot"
"""The name of the model that ships with the bot."""


class Model(Section):
    name: Annotated[str, Field(min_length=1)] = OWN_MODEL
    multilingual: Annotated[str, Field(min_length=1)] = OWN_MODEL
    precision: Literal["auto", "bfloat16", "float32"] = "auto"

    def name_for(self, language: str) -> str:
        """The model that checks passages in a language."""
        return self.name if language == "en" else self.multilingual


class MapSettings(Section):
    always_review: bool = True
    """Directions from the map need a bot approval of their own, so a person decides on every proposal."""


class Limits(Section):
    """Sizes in bytes. Anything larger is skipped with a message that names it, and the run goes on."""

    page: Annotated[int, Field(gt=0)] = 4 * 2**20
    entity: Annotated[int, Field(gt=0)] = 16 * 2**20
    shape: Annotated[int, Field(gt=0)] = 16 * 2**20
    line: Annotated[int, Field(gt=0)] = 32 * 2**20
    boundaries: Annotated[int, Field(gt=0)] = 512 * 2**20
    """Of all boundary files together, unpacked. Past it the command is refused."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BORDERBOT_", env_nested_delimiter="__", env_ignore_empty=True, frozen=True, extra="forbid"
    )

    home: Path = platformdirs.user_data_path("borderbot")
    database: SecretStr | None = None
    keep_days: Annotated[int, Field(ge=2, le=36_500)] | None = None
    language: Language = "en"
    map_silent: bool = False
    gate: Gate = Gate()
    model: Model = Model()
    wikis: Wikis = Wikis()
    editing: Editing = Editing()
    review: Review = Review()
    map: MapSettings = MapSettings()
    neighbours: NeighboursSettings = NeighboursSettings()
    part_of: PartOfSettings = PartOfSettings()
    limits: Limits = Limits()
    ids: Vocabulary = Vocabulary()

    _file: Path | None = None
    _distrust: str = ""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    def folder(self, *parts: str) -> Path:
        """A folder in the home, made if need be."""
        path = self.home.expanduser().joinpath(*parts).absolute()
        path.mkdir(parents=True, exist_ok=True)
        return path

    @property
    def file(self) -> Path | None:
        """The file that the settings were read from."""
        return self._file

    @property
    def trusted(self) -> bool:
        """False if a file that the user never named says where a login goes or what is written."""
        return not self._distrust

    def require_trust(self) -> None:
        """Call this before any login."""
        if self._distrust:
            raise UsageError(self._distrust)
