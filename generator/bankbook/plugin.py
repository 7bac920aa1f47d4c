"""The MkDocs plugin, so that `mkdocs build` and `mkdocs serve` make the same portal as `bankbook build`."""

import itertools
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from mkdocs.config import config_options
from mkdocs.config.base import ConfigErrors, ConfigWarnings
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import event_priority, get_plugin_logger
from pathspec.gitignore import GitIgnoreSpec

from bankbook.corpus.opening import open_corpus
from bankbook.corpus.reading_report import reading_report
from bankbook.model.finding import BankbookError, InvalidSourcesError
from bankbook.outputs.azure_config import azure_files
from bankbook.outputs.build import MARKER_TEXT, check_out, move_into
from bankbook.outputs.index.page_search import write_page_search
from bankbook.outputs.last_check import LeakError
from bankbook.outputs.portal.engines import pinned_environment
from bankbook.outputs.portal.mkdocs_engine import PortalHooks, PortalTheme
from bankbook.outputs.portal.other_plugins import GIT_PLUGINS, without_appended_snippets
from bankbook.outputs.portal.own_files import EXCLUDING_KEYS
from bankbook.outputs.portal.site_errors import override_error
from bankbook.outputs.portal.staging import THEME, Stage
from bankbook.outputs.site import MadeSite, make_site
from bankbook.preview.inputs import Inputs
from bankbook.settings.project import project_of
from bankbook.system.clock import today
from bankbook.system.files import SITE_MARKER, write_tree
from bankbook.system.workers import Workers

log = get_plugin_logger(__name__)
_POLL_SECONDS = 0.5


class BankbookPlugin(PortalHooks):  # type: ignore[no-untyped-call]
    """Hands MkDocs the generated portal in place of docs_dir, and checks what it made of it."""

    def __init__(self) -> None:
        super().__init__()
        self._workers = Workers()
        self._inputs: Inputs | None = None  # what `mkdocs serve` watches
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._environment = ExitStack()  # pinned from on_config until the build ends
        self._site: MadeSite | None = None  # set with each build
        self._azure_files: dict[str, bytes] = {}
        self._is_for_pages = False

    def load_config(
        self, options: dict[str, Any], config_file_path: str | None = None
    ) -> tuple[ConfigErrors, ConfigWarnings]:
        """The settings are checked where the CLI checks them, with the same messages."""
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        """Having this hook keeps the plugin, and what it remembers, across the rebuilds of `mkdocs serve`."""
        self._is_for_pages = command == "gh-deploy"

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        """Makes the site's files. MkDocs cleans its output later, so an error here leaves the last site as it was."""
        self._site = None
        try:
            self._make_site(config)
        except InvalidSourcesError as invalid:
            raise PluginError("\n".join([*invalid.lines, str(invalid)])) from invalid
        except BankbookError as trouble:
            raise PluginError(str(trouble)) from trouble
        return config

    @property
    def _staged(self) -> Path:
        """The same folder for each build, since other plugins remember what they know of a page by its path."""
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="bankbook-")
        return Path(self._scratch.name).resolve() / "staged"

    def _make_site(self, config: MkDocsConfig) -> None:
        config_file = Path(config.config_file_path).resolve()
        project = project_of(config_file).overridden(site_url=config.site_url)
        if self._is_for_pages and project.settings.azure:
            raise BankbookError("the settings have `azure`, and GitHub Pages has no Entra sign-in; deploy to Azure")
        inputs = self._inputs = self._inputs or Inputs(config_file.parent, [config_file])
        inputs.note_project(project)
        check_out(project, Path(config.site_dir))
        self._workers.forget_unused()
        corpus, staged = open_corpus(project, self._workers), self._staged
        inputs.note_corpus(corpus)
        corpus.checked(strict=config.strict)
        shutil.rmtree(staged, ignore_errors=True)
        self._site = site = make_site(
            project,
            corpus,
            today(),
            self._workers,
            take_pages=lambda made: write_tree(staged, made.stage.files),
            data_folder=staged / "data",
            note_input=inputs.note_file,
        )
        self._stage = site.stage
        self._azure_files = azure_files(project.settings, site.stage.own)
        move_into(staged / "data", staged / site.stage.docs)
        for message in (*corpus.finding_lines, *site.stage.own.report.warnings):
            log.warning(message)
        for note in (*reading_report(corpus), *site.notes):
            log.info(note)
        self._environment.enter_context(pinned_environment(site.edition.day))
        _apply(site.stage, staged, config)
        # Marked from the start, so that a build that fails later doesn't leave a folder that the next one refuses.
        write_tree(Path(config.site_dir), {SITE_MARKER: MARKER_TEXT})

    @event_priority(-1000)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """MkDocs writes in place, so a file that holds private text is deleted before the build fails."""
        self._environment.close()
        assert self._site
        super().on_post_build(config=config)
        try:
            self._site.check(Path(config.site_dir))
        except LeakError as leak:
            for name in leak.files:
                Path(config.site_dir, name).unlink()
            raise PluginError(str(leak)) from leak
        # Only now, or the index would keep the words of a page that the check deletes.
        write_page_search(Path(config.site_dir), self.stage.frame_paths.keys())
        write_tree(Path(config.site_dir), self._azure_files)

    def on_build_error(self, *, error: Exception) -> None:
        """Restores the environment, and names the site's own file if an override failed."""
        self._environment.close()
        if isinstance(error, BankbookError):  # from writing a page
            raise PluginError(str(error)) from error
        if self._site and (traced := override_error(error, self.stage.own, self._staged / THEME)):
            raise PluginError(str(traced)) from error

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]
    ) -> LiveReloadServer:
        """Has MkDocs build again whenever anything that the site is made from changes."""
        assert self._inputs
        server.unwatch(config.docs_dir)  # it is the staged copy
        # MkDocs can watch only what exists when it starts, so it is given one file, which a thread rewrites.
        signal = self._staged.with_name("changes") / "count"
        write_tree(signal.parent, {signal.name: b"0"})
        server.watch(str(signal.parent))
        arguments = (self._inputs, Path(config.config_file_path).resolve(), signal)
        threading.Thread(target=_signal_changes, args=arguments, daemon=True).start()
        return server

    def on_shutdown(self) -> None:
        """Restores the environment, and removes the staged copy."""
        self._environment.close()
        if self._scratch:
            self._scratch.cleanup()
        self._scratch = self._inputs = None


def _signal_changes(inputs: Inputs, config_file: Path, signal: Path) -> None:
    """Rewrites the file `signal` each time that an input changes."""
    for number in itertools.count(1):
        while not inputs.has_changed():
            time.sleep(_POLL_SECONDS)
        inputs.begin()
        with suppress(BankbookError):  # MkDocs stops at a missing folder before the plugin can learn its name
            inputs.note_project(project_of(config_file))
        with suppress(OSError):  # the server is shutting down
            signal.write_text(str(number), encoding="utf-8")


def _apply(stage: Stage, staged: Path, config: MkDocsConfig) -> None:
    """Changes the settings that MkDocs has loaded to those of the staged site."""
    config.docs_dir = str(staged / stage.docs)
    config.theme = PortalTheme(stage, staged)
    for key in stage.config.keys() & {*EXCLUDING_KEYS, "not_in_nav"}:
        config[key] = GitIgnoreSpec.from_lines(stage.config[key].splitlines())
    config.mdx_configs = without_appended_snippets(config.mdx_configs)
    scripts = config_options.ListOfItems(config_options.ExtraScript())  # type: ignore[no-untyped-call]
    scripts.pre_validation(config, "extra_javascript")
    config.extra_javascript = scripts.validate(stage.config["extra_javascript"])
    config.extra.update(stage.config["extra"])
    for key in ("site_name", "nav", "use_directory_urls", "extra_css"):
        config[key] = stage.config.get(key)
    for name in config.plugins.keys() & GIT_PLUGINS:
        config.plugins[name].config["exclude"] = stage.config["plugins"][name]["exclude"]
