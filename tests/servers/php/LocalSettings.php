<?php
// The settings of every test wiki.

$folder = getenv( 'WIKI_FOLDER' );
$options = json_decode( file_get_contents( "$folder/options.json" ), true );

$wgServer = 'http://' . ( $_SERVER['HTTP_HOST'] ?? '127.0.0.1' );
$wgScriptPath = '/' . basename( $folder );
$wgCookiePrefix = basename( $folder );
$wgSecretKey = str_repeat( '0', 64 );
$wgDBtype = 'sqlite';
$wgDBname = 'wiki';
$wgSQLiteDataDir = $folder;
$wgCacheDirectory = dirname( $folder ) . '/cache';
$wgLocalisationCacheConf['store'] = 'array';
$wgMainCacheType = $wgParserCacheType = $wgMessageCacheType = CACHE_NONE;
$wgSessionCacheType = CACHE_DB;
$wgUseDatabaseMessages = false;
$wgDisableSearchUpdate = true;
$wgJobRunRate = 0;
$wgUseRCPatrol = false;
$wgRateLimits = [];
$wgPingback = false;
$wgShowExceptionDetails = true;
$wgAPIMaxResultSize = $options['max_reply_bytes'];

// Commons keeps shapes as JSON pages in this namespace.
$wgExtraNamespaces[486] = 'Data';
$wgExtraNamespaces[487] = 'Data_talk';
$wgNamespaceContentModels[486] = CONTENT_MODEL_JSON;

// What the Wikibase client does for an article that an item links to.
$wgHooks['ContentAlterParserOutput'][] = static function ( $content, $title, $output ) use ( $options ) {
	if ( isset( $options['items'][$title->getPrefixedText()] ) ) {
		$output->setPageProperty( 'wikibase_item', $options['items'][$title->getPrefixedText()] );
	}
};
