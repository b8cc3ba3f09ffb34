# gen-tests: --max-executions 1500
"""A shop."""

import functools

from flask import Flask, abort, jsonify, redirect, request

app = Flask(__name__)
KEYS = {"staff-key"}
PRICES = {"tea": 3}


def needs_key(view):
    @functools.wraps(view)
    def checked(**values):
        if request.headers.get("X-Api-Key") not in KEYS:
            abort(401)
        return view(**values)

    return checked


@app.get("/prices/<name>")
def price(name):
    if name not in PRICES:
        abort(404)
    return jsonify(total=PRICES[name] * request.args.get("count", 1, type=int))


@app.put("/prices/<name>")
@needs_key
def set_price(name):
    data = request.get_json()
    if data["price"] <= 0:
        return {"error": "price must be positive"}, 400
    PRICES[name] = data["price"]
    return {"name": name}, 201


@app.post("/search")
def search():
    return redirect("/prices/" + request.form["name"])
