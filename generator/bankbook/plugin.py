"""The MkDocs plugin, so that `mkdocs build` and `mkdocs serve` make the same portal as `bankbook build`."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from mkdocs.config import config_options
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import event_priority, get_plugin_logger
from mkdocs.theme import Theme
from pathspec.gitignore import GitIgnoreSpec

from bankbook.corpus.account import account_of
from bankbook.corpus.load import load
from bankbook.model.finding import BankbookError, InvalidSourcesError
from bankbook.outputs.build import MARKER_TEXT, check_out, own_folders
from bankbook.outputs.last_check import LeakError
from bankbook.outputs.portal.engine_markdown import without_appended_snippets
from bankbook.outputs.portal.engines import pinned_environment
from bankbook.outputs.portal.finished_pages import FinishedPages
from bankbook.outputs.portal.own_files import EXCLUDING_KEYS
from bankbook.outputs.portal.staging import DOCS, THEME
from bankbook.outputs.site import MadeSite, make_site
from bankbook.settings.project import project_of
from bankbook.sources.backstage.patterns import places_to_watch
from bankbook.sources.gather import inputs_of
from bankbook.system.clock import today
from bankbook.system.files import SITE_MARKER, write_tree
from bankbook.system.workers import Workers

log = get_plugin_logger(__name__)


class BankbookPlugin(FinishedPages):  # type: ignore[no-untyped-call]
    """Hands MkDocs the generated portal in place of docs_dir, and checks what it made of it."""

    def __init__(self) -> None:
        self._workers = Workers(remember=True)
        self._watched: list[Path] = []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._environment = ExitStack()  # pinned from on_config until the build ends
        self._site: MadeSite  # set with each build

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The settings are checked where the CLI checks them, with the same messages."""
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook keeps the plugin, and what it remembers, across the rebuilds of `mkdocs serve`."""

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        """Makes the site's files. MkDocs cleans its output later, so an error here leaves the last site as it was."""
        try:
            self._stage(config)
        except InvalidSourcesError as invalid:
            raise PluginError("\n".join([*map(str, invalid.findings), str(invalid)])) from invalid
        except BankbookError as trouble:
            raise PluginError(str(trouble)) from trouble
        return config

    def _stage(self, config: MkDocsConfig) -> None:
        project = project_of(Path(config.config_file_path).resolve()).overridden(site_url=config.site_url)
        self._watched = [*inputs_of(project.specs), *own_folders(project)]
        check_out(project, Path(config.site_dir))
        corpus = load(project, self._workers).checked(strict=config.strict)
        self._watched += places_to_watch(corpus.catalogue_patterns, project.root)
        self.on_shutdown()
        self._scratch = tempfile.TemporaryDirectory(prefix="bankbook-")
        staged = Path(self._scratch.name)
        self._site = make_site(
            project,
            corpus,
            today(),
            self._workers,
            take_pages=lambda stage: write_tree(staged, stage.files),
            data_folder=staged / DOCS,
        )
        stage = self._site.stage
        for message in (*corpus.findings, *stage.own.report.warnings):
            log.warning(message)
        for note in (*account_of(corpus), *self._site.notes):
            log.info(note)
        self._environment.enter_context(pinned_environment(self._site.edition.day))

        config.docs_dir = str(staged / DOCS)
        config.theme = Theme(**stage.config["theme"], custom_dir=str(staged / THEME))
        config.not_in_nav = GitIgnoreSpec.from_lines([stage.config["not_in_nav"]])
        for key in stage.config.keys() & EXCLUDING_KEYS:
            config[key] = GitIgnoreSpec.from_lines(stage.config[key].splitlines())
        config.mdx_configs = without_appended_snippets(config.mdx_configs)
        scripts = config_options.ListOfItems(config_options.ExtraScript())  # type: ignore[no-untyped-call]
        scripts.pre_validation(config, "extra_javascript")
        config.extra_javascript = scripts.validate(stage.config["extra_javascript"])
        config.extra.update(stage.config["extra"])
        for key in ("site_name", "nav", "use_directory_urls", "extra_css"):
            config[key] = stage.config[key]
        # Marked from the start, so that a build that fails later doesn't leave a folder that the next one refuses.
        write_tree(Path(config.site_dir), {SITE_MARKER: MARKER_TEXT})

    @event_priority(-1000)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs writes in place, so a file that holds private text is deleted before the build fails."""
        self._environment.close()
        try:
            self._site.check(Path(config.site_dir))
        except LeakError as leak:
            for name in leak.files:
                Path(config.site_dir, name).unlink()
            raise PluginError(str(leak)) from leak

    def on_build_error(self, *, error: Exception) -> None:
        """Restores the environment after a build that failed."""
        self._environment.close()

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> LiveReloadServer:
        """Watches the Sources and the site's own folders."""
        server.unwatch(config.docs_dir)  # it is the staged copy
        for path in self._watched:
            if path.exists():
                server.watch(str(path))
        return server

    def on_shutdown(self) -> None:
        """Restores the environment, and removes the staged copy."""
        self._environment.close()
        if self._scratch:
            self._scratch.cleanup()
