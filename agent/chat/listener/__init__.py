"""The listener, which answers when no chat model is there. It knows only what it was told."""

from agent.chat.listener.listener import Listener

__all__ = ["Listener"]
