"""Which key the bridge `llm` chooses for an address. No call is made."""

import sys
import unittest
from unittest import mock

from support import HELPERS

sys.path.insert(0, str(HELPERS))

import arena_llm


@mock.patch.dict(arena_llm.ENVIRONMENT, OPENAI_API_KEY="usual", OTHER_KEY="other")
class Keys(unittest.TestCase):
    def key(self, url, variable=None):
        return arena_llm.key_for(arena_llm.address(url), variable)

    def test_the_usual_key_goes_to_openai_and_this_machine(self):
        for url in (
            "https://api.openai.com/v1",
            "https://EU.api.openai.com/v1",
            "http://localhost:8080/v1",
            "http://127.0.0.1:8080/v1",
            "https://[::1]/v1",
        ):
            self.assertEqual(self.key(url), "usual", url)

    def test_the_usual_key_goes_nowhere_else(self):
        for url in (
            "https://models.example/v1",
            "https://192.0.2.1/v1",
            "http://api.openai.com/v1",
            "https://api.openai.com.example/v1",
            "https://api.openai.com@models.example/v1",
        ):
            self.assertEqual(self.key(url), arena_llm.NO_KEY, url)

    def test_a_named_key_goes_anywhere(self):
        self.assertEqual(self.key("http://models.example/v1", "OTHER_KEY"), "other")
        self.assertEqual(self.key("https://models.example/v1", "OPENAI_API_KEY"), "usual")
