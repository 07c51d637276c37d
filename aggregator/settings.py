"""The installation's settings. `config.example.toml` explains each one."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from aggregator.values import Method


def _split_commas(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _web_address(value: str) -> str:
    parts = urlsplit(value)
    if value and (parts.scheme not in ("http", "https") or not parts.hostname or parts.query):
        raise ValueError("should be an address such as https://example.org/news")
    return value.rstrip("/")


def _secure_address(value: str) -> str:
    parts = urlsplit(value)
    is_on_this_machine = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    is_plain = value.isascii() and value.isprintable() and parts.hostname
    if value and not (is_plain and (parts.scheme == "https" or is_on_this_machine)):
        raise ValueError("should be an address that begins with https://")
    return value


SecureAddress = Annotated[str, AfterValidator(_secure_address)]


def _postgresql_address(value: SecretStr) -> SecretStr:
    address = value.get_secret_value()
    if address and not address.startswith(("postgresql://", "postgres://")):
        raise ValueError("should begin with postgresql://, or be empty for SQLite")
    return value


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _no_truth_as_number(cls, value: object, info: ValidationInfo) -> object:
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation in (int, float):
            raise ValueError("should be a number")
        return value


class ServerSettings(Section):
    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8080, ge=0, le=65535)
    public_url: Annotated[str, AfterValidator(_web_address)] = ""
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], BeforeValidator(_split_commas)] = ()
    auth_header: str = ""


class OidcSettings(Section):
    issuer: Annotated[SecureAddress, AfterValidator(_web_address)] = ""
    client_id: str = ""
    client_secret: SecretStr = SecretStr("")
    name: str = Field(default="OpenID Connect", min_length=1)
    create_users: bool = False


class PollingSettings(Section):
    min_interval_minutes: float = Field(default=15, gt=0, le=43200)
    max_interval_minutes: float = Field(default=360, gt=0, le=43200)

    @model_validator(mode="after")
    def _intervals_in_order(self) -> Self:
        if self.min_interval_minutes > self.max_interval_minutes:
            raise ValueError("min_interval_minutes should not be above max_interval_minutes")
        return self


class FetchSettings(Section):
    timeout_seconds: float = Field(default=30, gt=0, le=600)
    max_megabytes: float = Field(default=32, gt=0, le=1000)
    concurrency: int = Field(default=16, ge=1, le=256)
    per_host: int = Field(default=4, ge=1, le=64)
    host_gap_seconds: float = Field(default=0.5, ge=0, le=60)
    proxy: SecretStr = SecretStr("")


class GroupingSettings(Section):
    method: Method = Method.TUNED
    model_folder: str = ""
    weights: str = ""


class PagesSettings(Section):
    depth: int = Field(default=1, ge=0, le=3)
    fetch: Literal["never", "needed", "always"] = "needed"
    daily_budget: int = Field(default=200, ge=0)


class DiscoverySettings(Section):
    other_readers: bool = False


class RetentionSettings(Section):
    days: int = Field(default=90, ge=0, le=36500)


class SmtpSettings(Section):
    host: str = ""
    port: int = Field(default=587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: str = ""
    username: str = ""
    password: SecretStr = SecretStr("")
    ca_file: str = ""


class Settings(Section):
    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: user_data_path("aggregator", appauthor=False)
    )
    database_url: Annotated[SecretStr, AfterValidator(_postgresql_address)] = SecretStr("")
    server: ServerSettings = ServerSettings()
    oidc: OidcSettings = OidcSettings()
    polling: PollingSettings = PollingSettings()
    fetch: FetchSettings = FetchSettings()
    grouping: GroupingSettings = GroupingSettings()
    pages: PagesSettings = PagesSettings()
    discovery: DiscoverySettings = DiscoverySettings()
    retention: RetentionSettings = RetentionSettings()
    smtp: SmtpSettings = SmtpSettings()

    @field_validator("oidc")
    @classmethod
    def _oidc_is_complete(cls, oidc: OidcSettings, info: ValidationInfo) -> OidcSettings:
        if oidc.issuer and not oidc.client_id:
            raise ValueError("needs a client_id")
        if oidc.issuer and "server" in info.data and not info.data["server"].public_url:
            raise ValueError("needs server.public_url, for the provider to send users back to")
        return oidc
