"""Who may ask, from which sites, and how often."""

import ipaddress
import math
import time
from collections import Counter
from collections.abc import Collection

from starlette.requests import Request

from bot.api_errors import ApiError
from bot.api_requests import is_staff

REQUESTS_A_MINUTE = 300
DOWNLOADS_A_MINUTE = 10
WRONG_TOKENS_A_MINUTE = 10
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


class Allowance:
    """Counts by address, and forgets everything once a minute. Used only on the event loop."""

    def __init__(self, most: int, what: str) -> None:
        self._most, self._what = most, what
        self._used: Counter[str] = Counter()
        self._ends = 0.0

    def check(self, address: str) -> None:
        now = time.monotonic()
        if now >= self._ends:
            self._used, self._ends = Counter(), now + 60
        if self._used[address] >= self._most:
            wait = math.ceil(self._ends - now)
            text = f"{self._what}太频繁：每分钟最多 {self._most} 次。请 {wait} 秒后再试。"
            raise ApiError("too_many_requests", text, {"Retry-After": str(wait)})

    def spend(self, address: str) -> None:
        self.check(address)
        self._used[address] += 1


class Gate:
    """With no `staff_token`, nobody has staff rights. A `rate` of 0 lifts the limits on visitors."""

    def __init__(self, staff_token: str | None, origins: Collection[str], rate: int) -> None:
        self._staff_token, self._origins, self._rate = staff_token, origins, rate
        self._requests = Allowance(rate, "请求")
        self._downloads = Allowance(DOWNLOADS_A_MINUTE, "下载")
        self._wrong_tokens = Allowance(WRONG_TOKENS_A_MINUTE, "输错令牌")

    def admit(self, request: Request, *, download: bool = False) -> bool:
        """Whether it comes from staff. Raises an `ApiError` if it may not come at all."""
        origin = request.headers.get("origin")
        if origin and origin not in self._origins and _is_from_elsewhere(request, origin):
            raise ApiError("foreign_origin", "这个网站没有获准使用本服务。请管理员把它加入 DIWEN_ALLOWED_ORIGINS。")
        if (address := _limited_address(request)) is None:
            return is_staff(request, self._staff_token)
        if "authorization" in request.headers:
            # Before the comparison: if the right token still passed, guessing could go on at full speed.
            self._wrong_tokens.check(address)
            try:
                return is_staff(request, self._staff_token)
            except ApiError:
                self._wrong_tokens.spend(address)
                raise
        if self._rate:
            self._requests.spend(address)
            if download:
                self._downloads.spend(address)
        return False

    def admit_staff(self, request: Request) -> None:
        if not self.admit(request):
            raise ApiError("wrong_token", "这个地址只供工作人员使用，须带上令牌。", {"WWW-Authenticate": "Bearer"})


def _is_from_elsewhere(request: Request, origin: str) -> bool:
    """Over plain HTTP, browsers do not say; then the origin must be the host that they addressed."""
    if site := request.headers.get("sec-fetch-site"):
        return site.endswith("-site")
    return origin.partition("://")[2] not in (request.headers.get("host"), request.headers.get("x-forwarded-host"))


def _limited_address(request: Request) -> str | None:
    """None for a client on this machine. One IPv6 subscriber has a whole /64."""
    try:
        address = ipaddress.ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback and not any(name in request.headers for name in _PROXY_HEADERS):
        return None
    return str(address) if address.version == 4 else address.packed[:8].hex()
