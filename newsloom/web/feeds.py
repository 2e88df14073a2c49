"""Feeds over HTTP: the routes under /api/v1, and the pages."""

from fastapi import APIRouter

from newsloom.web.api import api_router

api = api_router()
pages = APIRouter(include_in_schema=False)
